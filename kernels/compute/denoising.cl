// The bilateral filter, and the differences from which the noise is estimated.

#include "compute/rows.h"

#pragma OPENCL FP_CONTRACT ON

// To five digits, as the 64th power of a short series, since PoCL takes a wide vector apart for exp. NaN gives 0.
INLINE Real expOfMinus(Real exponent) {
    const Real x = exponent * (Scalar)(-1.0f / 64);
    Real power = 1 + x * (1 + x * ((Scalar)0.5f + x * ((Scalar)(1.0f / 6) + x * (Scalar)(1.0f / 24))));
#pragma unroll
    for (int squaring = 0; squaring < 6; ++squaring) power *= power;
    return exponent < (Real)32 ? power : (Real)0;
}

// The first of the other `numbers` scales a difference so that its square is the exponent of its weight.
kernel void bilateral(Rows rows, global const Scalar* restrict input, global Scalar* restrict output,
                      global const int4* restrict offsets, global const Scalar* restrict nearness, int count,
                      const Numbers numbers) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const Real own = loadReflected(input, size, voxel);
    Real change = 0, total = 0;
    for (int index = 0; index < count; ++index) {
        const Real difference = loadBeside(input, size, voxel, offsets[index].xyz) - own;
        const Real scaled = difference * numbers.at[affineNumbers];
        const Real weight = nearness[index] * expOfMinus(scaled * scaled);
        change += weight > (Real)0 ? weight * difference : (Real)0;
        total += weight;
    }
    storeInRow(output, size, voxel, total > (Real)0 ? own + change / total : own);
}

// Between the neighbours on either side. It is NaN where one of them is the first of the other `numbers`.
kernel void differenceAcross(Rows rows, global const Scalar* restrict input, global Scalar* restrict output, int4 step,
                             const Numbers numbers) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const Real before = loadReflected(input, size, voxel - step.xyz),
               after = loadReflected(input, size, voxel + step.xyz);
    const Real least = numbers.at[affineNumbers];
    storeInRow(output, size, voxel, before > least && after > least ? fabs(after - before) : (Real)NAN);
}
