// Samples a volume on a surface that spline.cl has evaluated.

#include "compute/stored.h"

// `numbers` map the surface's space to voxels; after the rescale comes the slab's thickness. The slab is sampled at
// `steps` + 1 even places from face to face. What is outside the volume, or a gap, does not count.
kernel void sampleSurface(Rows rows, Stored voxels, int4 size, global const Scalar* restrict surface,
                          const Numbers numbers, int steps, int takesMaximum, int takesNearest,
                          global float* restrict output) {
    int3 pixel;
    if (!findVoxel(rows, &pixel)) return;
    const long at = offsetOf(sizeOf(rows), pixel);
    const Point point = vload3(2 * at, surface), across = vload3(2 * at + 1, surface) * numbers.at[affineNumbers + 2];
    Scalar highest = NAN, sum = 0, length = 0;
    for (int step = 0; step <= steps; ++step) {
        const Point p = mappedPoint(&numbers, point + across * (steps == 0 ? 0 : (Scalar)step / steps - 0.5f));
        if (!isWithin(size.xyz, p)) continue;
        const Scalar value =
            valueOf(&numbers, takesNearest ? nearestAt(voxels, size.xyz, p) : linearAt(voxels, size.xyz, p));
        if (isnan(value)) continue;
        const Scalar share = step == 0 || step == steps ? 0.5f : 1;
        highest = fmax(highest, value);
        sum += share * value;
        length += share;
    }
    output[at] = takesMaximum ? highest : sum / length;
}
