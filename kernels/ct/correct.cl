// From what the detector stored, of the type that STORED names, to line integrals.

#include "ct/maps.h"

// For each pixel: its dark level, and the reciprocal of its flat level above that, or 0 if it is dead.
#define Calibration global const float2* restrict
#define View global const STORED* restrict

// Not finite where there is no measurement.
INLINE float measuredAt(const Detector* detector, View view, Calibration calibration, int x, int y) {
    const int at = y * detector->width + x;
    const float value = view[at] * detector->slope + detector->intercept;
    if (!detector->isCounts) return value;
    const float passed = (value - calibration[at].x) * calibration[at].y;
    return passed > 0 ? -log(passed) : NAN;
}

// The mean of the nearest pixels that measured something.
float inpaintedAt(const Detector* detector, View view, Calibration calibration, int x, int y) {
    for (int reach = 1; reach <= inpaintingReach; ++reach) {
        float sum = 0, count = 0;
        for (int row = max(y - reach, 0); row <= min(y + reach, detector->height - 1); ++row)
            for (int column = max(x - reach, 0); column <= min(x + reach, detector->width - 1); ++column) {
                const float value = measuredAt(detector, view, calibration, column, row);
                if (isfinite(value)) sum += value, count += 1;
            }
        if (count > 0) return sum / count;
    }
    // Where nothing came through a wide patch of live pixels, the object is at least as dense as 16 bits can tell.
    return detector->isCounts && calibration[y * detector->width + x].y > 0 ? 11 : 0;
}

// Gives pictures of that size, whose rows run across the rotation axis and begin at `firstRow` of those that were read.
kernel void correct(const Detector detector, View views, Calibration calibration, int firstRow, int2 size,
                    global const float* restrict rings, global float* restrict integrals) {
    const int u = get_global_id(0), v = get_global_id(1);
    const long index = get_global_id(2);
    if (u >= size.x || v >= size.y) return;
    View view = views + index * detector.width * detector.height;
    const int x = detector.isTransposed ? firstRow + v : u, y = detector.isTransposed ? u : firstRow + v;
    float p = measuredAt(&detector, view, calibration, x, y);
    if (!(fabs(p) < INFINITY)) p = inpaintedAt(&detector, view, calibration, x, y);
    p -= rings[v * size.x + u];
    const float* c = detector.hardening;
    integrals[(index * size.y + v) * size.x + u] = p * (c[0] + p * (c[1] + p * (c[2] + p * c[3])));
}

kernel void addPictures(int pixels, int count, global const float* restrict pictures, global float* restrict sums) {
    const int at = get_global_id(0);
    if (at >= pixels) return;
    float sum = 0;
    for (long picture = 0; picture < count; ++picture) sum += pictures[picture * pixels + at];
    sums[at] += sum;
}
