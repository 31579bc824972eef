// The passes of a grey opening by a box.

#include "compute/rows.h"

// Of a number and NaN, the number.
INLINE Real greaterOf(Real one, Real other) {
    return one > other || other != other ? one : other;
}

// The greatest, or with a `sign` of -1 the least, of a voxel and those one step to either side. The last pass puts the
// original's gaps back.
kernel void extremeOfThree(Rows rows, global const Scalar* input, global Scalar* restrict output, int4 step, int sign,
                           global const Scalar* original, int isLast) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const Scalar up = sign;
    Real extreme = up * greaterOf(up * loadReflected(input, size, voxel),
                                  greaterOf(up * loadReflected(input, size, voxel - step.xyz),
                                            up * loadReflected(input, size, voxel + step.xyz)));
    if (isLast) {
        const Real own = loadReflected(original, size, voxel);
        extreme = own == own ? extreme : own;
    }
    storeInRow(output, size, voxel, extreme);
}
