// Kernels that fetch each voxel from another place.

#include "compute/stored.h"

// `numbers` map the output's voxels to the input's. After the rescale comes the value outside of the input.
kernel void resample(Rows rows, Stored input, global Scalar* restrict output, int4 inputSize, const Numbers numbers,
                     int takesNearest) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const Point p = mappedPoint(&numbers, (Point)(voxel.x, voxel.y, voxel.z));
    Scalar value = numbers.at[affineNumbers + 2];
    if (isWithin(inputSize.xyz, p))
        value =
            valueOf(&numbers, takesNearest ? nearestAt(input, inputSize.xyz, p) : linearAt(input, inputSize.xyz, p));
    output[offsetOf(sizeOf(rows), voxel)] = value;
}

// The same for integers, which are copied, since no floating type holds the longest.
kernel void copyNearest(Rows rows, Stored input, global STORED* restrict output, int4 inputSize,
                        const Numbers numbers) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const Point p = mappedPoint(&numbers, (Point)(voxel.x, voxel.y, voxel.z));
    output[offsetOf(sizeOf(rows), voxel)] = isWithin(inputSize.xyz, p) ? input[nearestOffset(inputSize.xyz, p)] : 0;
}

// What leaves the volume at one face comes back at the other.
kernel void roll(Rows rows, Stored input, global STORED* restrict output, int4 shift) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int3 size = sizeOf(rows);
    const long from = offsetOf(size, voxel), to = offsetOf(size, (voxel + shift.xyz) % size);
#ifdef IS_COMPLEX
    output[2 * to] = input[2 * from], output[2 * to + 1] = input[2 * from + 1];
#else
    output[to] = input[from];
#endif
}
