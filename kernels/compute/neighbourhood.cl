// Filters that make each voxel from those around it.

#include "compute/rows.h"

#ifdef NEIGHBOURS

// Sorts by Batcher's network, whose steps do not depend on the values, so that all lanes take them together. Gaps are
// left out, and of an even number of values it takes the lower middle one, so that no new value is made.
kernel void median(Rows rows, global const Scalar* restrict input, global Scalar* restrict output,
                   global const int* restrict offsets) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    Real window[NEIGHBOURS], count = 0;
    for (int index = 0; index < NEIGHBOURS; ++index) {
        const int3 offset = (int3)(offsets[3 * index], offsets[3 * index + 1], offsets[3 * index + 2]);
        const Real value = loadReflected(input, sizeOf(rows), voxel + offset);
        window[index] = value == value ? value : (Real)INFINITY;
        count += ONE_IF(value == value);
    }
    for (int sorted = 1; sorted < NEIGHBOURS; sorted *= 2)
        for (int gap = sorted; gap > 0; gap /= 2)
            for (int start = gap & (sorted - 1); start + gap < NEIGHBOURS; start += 2 * gap) {
                if ((start ^ (start + gap)) >= 2 * sorted) continue;
                for (int low = start; low < start + gap && low + gap < NEIGHBOURS; ++low) {
                    const Real one = window[low], other = window[low + gap];
                    window[low] = one < other ? one : other;
                    window[low + gap] = one > other ? one : other;
                }
            }
    Real middle = window[0];
    for (int index = 1; 2 * index < NEIGHBOURS; ++index) middle = count > (Scalar)(2 * index) ? window[index] : middle;
    const Real own = loadReflected(input, sizeOf(rows), voxel);
    storeInRow(output, sizeOf(rows), voxel, own == own ? middle : own);
}

#else

// Along one axis. `weights` go from the middle outwards, and are taken from the smallest on.
kernel void blur(Rows rows, global const Scalar* restrict input, global Scalar* restrict output, int axis, int radius,
                 global const Scalar* restrict weights) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows), step = (int3)(axis == 0, axis == 1, axis == 2);
    Real sum = 0;
    for (int reach = radius; reach > 0; --reach)
        sum += weights[reach] * loadReflected(input, size, voxel - reach * step) +
               weights[reach] * loadReflected(input, size, voxel + reach * step);
    storeInRow(output, size, voxel, sum + weights[0] * loadReflected(input, size, voxel));
}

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

#endif
