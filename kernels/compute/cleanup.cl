// Marks voxels as hidden.

#include "compute/stored.h"

typedef global const uchar* restrict Mask;

// `ranges` are pairs of the first and last stored value that count, ascending and apart.
kernel void findForeground(Rows rows, Stored voxels, global uchar* restrict foreground, Mask hidden,
                           global const Scalar* restrict ranges, int rangeCount) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const long at = offsetOf(sizeOf(rows), voxel);
    const Scalar value = storedAt(voxels, at);
    int first = 0;
    for (int left = rangeCount; left > 1; left -= left / 2)
        first = value >= ranges[2 * (first + left / 2)] ? first + left / 2 : first;
    foreground[at] = !hidden[at] && value >= ranges[2 * first] && value <= ranges[2 * first + 1];
}

// Hides the components whose description is below `least`. The faint rim around them would stay as a ghost on slices,
// so with `hidesRim` it goes too.
kernel void hideComponents(Rows rows, global uchar* restrict hidden, global const uint* restrict descriptions,
                           Mask foreground, uint least, int hidesRim) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const long at = offsetOf(size, voxel), slice = (long)size.x * size.y;
#define GOES(offset) (foreground[offset] && descriptions[offset] < least)
    if (foreground[at]
            ? GOES(at)
            : hidesRim && ((voxel.x > 0 && GOES(at - 1)) || (voxel.x + 1 < size.x && GOES(at + 1)) ||
                           (voxel.y > 0 && GOES(at - size.x)) || (voxel.y + 1 < size.y && GOES(at + size.x)) ||
                           (voxel.z > 0 && GOES(at - slice)) || (voxel.z + 1 < size.z && GOES(at + slice))))
        hidden[at] = 1;
}
