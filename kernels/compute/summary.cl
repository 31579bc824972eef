// The passes of compute/volume/summary.cpp, for voxels that the host does not have.

#include "compute/stored.h"

// For each cell: its least and greatest finite voxel, and whether it has others.
kernel void rangeOfCells(Rows cells, Stored voxels, global Scalar* restrict ranges, int4 size, int4 cellSize) {
    int3 cell;
    if (!findVoxel(cells, &cell)) return;
    const int3 first = cell * cellSize.xyz, end = min(first + cellSize.xyz, size.xyz);
    Scalar least = INFINITY, greatest = -INFINITY, hasGaps = 0;
    for (int z = first.z; z < end.z; ++z)
        for (int y = first.y; y < end.y; ++y)
            for (int x = first.x; x < end.x; ++x) {
                const Scalar value = storedAt(voxels, offsetOf(size.xyz, (int3)(x, y, z)));
                if (isfinite(value)) {
                    least = fmin(least, value);
                    greatest = fmax(greatest, value);
                } else {
                    hasGaps = 1;
                }
            }
    vstore3((Point)(least, greatest, hasGaps), offsetOf(sizeOf(cells), cell), ranges);
}

kernel void gather(long count, Stored voxels, global const ulong* restrict offsets, global Scalar* restrict values) {
    const long index = get_global_id(0);
    if (index < count) values[index] = storedAt(voxels, offsets[index]);
}
