// Marks voxels as hidden.

#include "compute/stored.h"

typedef global const uchar* restrict Mask;

// `numbers` map a voxel to homogeneous pixels of `stencil`, a square that is set inside the outline.
kernel void hideByLasso(Rows rows, global uchar* restrict hidden, const Numbers numbers, Mask stencil, int side,
                        int hidesInside) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const Point p = mappedPoint(&numbers, (Point)(voxel.x, voxel.y, voxel.z));
    const Scalar x = p.x / p.z, y = p.y / p.z;
    const bool isInside = p.z > 0 && x >= 0 && y >= 0 && x < side && y < side && stencil[(int)y * side + (int)x];
    if (isInside == hidesInside) hidden[offsetOf(sizeOf(rows), voxel)] = 1;
}

// `ranges` are pairs of the first and last stored value that count, ascending and apart.
kernel void findMatter(Rows rows, Stored voxels, global uchar* restrict matter, Mask hidden,
                       global const Scalar* restrict ranges, int rangeCount) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const long at = offsetOf(sizeOf(rows), voxel);
    const Scalar value = storedAt(voxels, at);
    int first = 0;
    for (int left = rangeCount; left > 1; left -= left / 2)
        first = value >= ranges[2 * (first + left / 2)] ? first + left / 2 : first;
    matter[at] = !hidden[at] && value >= ranges[2 * first] && value <= ranges[2 * first + 1];
}

// Hides the pieces whose description is below `least`. The faint rim around them would stay as a ghost on slices, so
// with `hidesRim` it goes too.
kernel void hidePieces(Rows rows, global uchar* restrict hidden, global const uint* restrict descriptions, Mask matter,
                       uint least, int hidesRim) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const long at = offsetOf(size, voxel), slice = (long)size.x * size.y;
#define GOES(offset) (matter[offset] && descriptions[offset] < least)
    if (matter[at] ? GOES(at)
                   : hidesRim && ((voxel.x > 0 && GOES(at - 1)) || (voxel.x + 1 < size.x && GOES(at + 1)) ||
                                  (voxel.y > 0 && GOES(at - size.x)) || (voxel.y + 1 < size.y && GOES(at + size.x)) ||
                                  (voxel.z > 0 && GOES(at - slice)) || (voxel.z + 1 < size.z && GOES(at + slice))))
        hidden[at] = 1;
}
