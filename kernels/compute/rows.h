// For kernels in which a work-item takes LANES voxels of one row.
#pragma once

#include "compute/real.h"

// The work-item's first voxel. Returns whether it has one.
INLINE bool findVoxel(Rows rows, int3* voxel) {
    const int row = rows.first + get_global_id(1);
    *voxel = (int3)(get_global_id(0) * LANES, row % rows.height, row / rows.height);
    return voxel->x < rows.width && row < rows.end;
}

INLINE int3 sizeOf(Rows rows) {
    return (int3)(rows.width, rows.height, rows.depth);
}

INLINE long offsetOf(int3 size, int3 voxel) {
    return ((long)voxel.z * size.y + voxel.y) * size.x + voxel.x;
}

// The volume is mirrored in its outer faces, again and again.
INLINE int reflected(int index, int length) {
    if ((uint)index < (uint)length) return index;
    const int folded = (index < 0 ? -1 - index : index) % (2 * length);
    return folded < length ? folded : 2 * length - 1 - folded;
}

// The same without a branch, for an index that is at most one length outside.
INLINE int reflectedOnce(int index, int length) {
    const int positive = index < 0 ? -1 - index : index;
    return positive < length ? positive : 2 * length - 1 - positive;
}

INLINE Real loadReflected(global const Scalar* voxels, int3 size, int3 voxel) {
    global const Scalar* row =
        voxels + offsetOf(size, (int3)(0, reflected(voxel.y, size.y), reflected(voxel.z, size.z)));
    if (voxel.x >= 0 && voxel.x + LANES <= size.x) return VECTOR_AT(SCALAR, row + voxel.x);
    RealLanes values;
    for (int lane = 0; lane < LANES; ++lane) values.lane[lane] = row[reflected(voxel.x + lane, size.x)];
    return values.all;
}

// The same beside a work-item's own voxels. Lanes beyond the row's end may get anything, which spares most mirroring.
INLINE Real loadBeside(global const Scalar* voxels, int3 size, int3 voxel, int3 offset) {
    const int3 other = voxel + offset;
    if (LANES == 1 || (offset.x <= 0 ? other.x < 0 : other.x + LANES > size.x))
        return loadReflected(voxels, size, other);
    const int3 mirrored = (int3)(other.x, reflected(other.y, size.y), reflected(other.z, size.z));
    return VECTOR_AT(SCALAR, voxels + offsetOf(size, mirrored));
}

INLINE void storeInRow(global Scalar* voxels, int3 size, int3 voxel, Real value) {
    global Scalar* first = voxels + offsetOf(size, voxel);
    if (voxel.x + LANES <= size.x) {
        VECTOR_AT(SCALAR, first) = value;
    } else {
        const RealLanes values = {value};
        for (int lane = 0; voxel.x + lane < size.x; ++lane) first[lane] = values.lane[lane];
    }
}
