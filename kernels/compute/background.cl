// The passes of a grey opening by a box.

#include "compute/rows.h"

// Of a number and NaN, the number.
INLINE Real greaterOf(Real one, Real other) {
    return one > other || other != other ? one : other;
}

// The greatest, or with a `sign` of -1 the least, of the voxels along an axis at multiples of `stride` and at `reach`.
// The last pass puts the original's gaps back.
kernel void extremeOfComb(Rows rows, global const Scalar* input, global Scalar* restrict output, int4 axis, int stride,
                          int reach, int sign, global const Scalar* original, int isLast) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const Scalar up = sign;
    Real extreme = up * VECTOR_AT(SCALAR, input + offsetOf(size, voxel));
    for (int reached = 0; reached < reach; reached += stride) {
        const int3 offset = axis.xyz * min(reached + stride, reach);
        extreme = greaterOf(extreme, greaterOf(up * loadBeside(input, size, voxel, -offset),
                                               up * loadBeside(input, size, voxel, offset)));
    }
    extreme *= up;
    if (isLast) {
        const Real own = VECTOR_AT(SCALAR, original + offsetOf(size, voxel));
        extreme = own == own ? extreme : own;
    }
    storeInRow(output, size, voxel, extreme);
}
