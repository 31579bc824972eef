// The magnitude of the gradient.

#include "compute/rows.h"

// Beside a gap or a face, the difference is one-sided.
INLINE Real slopeAlong(global const Scalar* input, int3 size, int3 voxel, int3 step, Real index, int length, Real own) {
    const Real before = loadReflected(input, size, voxel - step), after = loadReflected(input, size, voxel + step);
    const Real span =
        ONE_IF(index > (Real)0 && before == before) + ONE_IF(index < (Real)(length - 1) && after == after);
    return ((after == after ? after : own) - (before == before ? before : own)) *
           (span > (Real)1 ? (Real)0.5f : (Real)1);
}

// `numbers` map a gradient from voxels to the world.
kernel void gradientMagnitude(Rows rows, global const Scalar* restrict input, global Scalar* restrict output,
                              const Numbers numbers) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const Real own = loadReflected(input, size, voxel);
    const Real i = slopeAlong(input, size, voxel, (int3)(1, 0, 0), (Scalar)voxel.x + laneNumbers(), size.x, own);
    const Real j = slopeAlong(input, size, voxel, (int3)(0, 1, 0), voxel.y, size.y, own);
    const Real k = slopeAlong(input, size, voxel, (int3)(0, 0, 1), voxel.z, size.z, own);
    const Real x = mapped(&numbers, 0, i, j, k), y = mapped(&numbers, 1, i, j, k), z = mapped(&numbers, 2, i, j, k);
    storeInRow(output, size, voxel, own == own ? sqrt(x * x + y * y + z * z) : own);
}
