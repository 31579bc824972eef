// From what the detector stored, of the type that STORED names, to the filtered views that are backprojected.

#include "ct/maps.h"

#define INLINE static inline __attribute__((always_inline))

// For each pixel: its dark level, the reciprocal of its flat level above that, or 0 if it is dead, and its ring.
#define Calibration global const float* restrict
#define View global const STORED* restrict

// Not finite where there is no measurement.
INLINE float measuredAt(const Detector* detector, View view, Calibration calibration, int x, int y) {
    const int at = y * detector->width + x;
    const float value = view[at] * detector->slope + detector->intercept;
    if (!detector->isCounts) return value;
    const float passed = (value - calibration[3 * at]) * calibration[3 * at + 1];
    return passed > 0 ? -log(passed) : NAN;
}

// The mean of the nearest pixels that measured something.
float inpaintedAt(const Detector* detector, View view, Calibration calibration, int x, int y) {
    for (int reach = 1; reach <= 4; ++reach) {
        float sum = 0, count = 0;
        for (int row = max(y - reach, 0); row <= min(y + reach, detector->height - 1); ++row)
            for (int column = max(x - reach, 0); column <= min(x + reach, detector->width - 1); ++column) {
                const float value = measuredAt(detector, view, calibration, column, row);
                if (isfinite(value)) sum += value, count += 1;
            }
        if (count > 0) return sum / count;
    }
    // Where nothing came through a wide patch of live pixels, the object is at least as dense as 16 bits can tell.
    return detector->isCounts && calibration[3 * (y * detector->width + x) + 1] > 0 ? 11 : 0;
}

INLINE float integralAt(const Detector* detector, View view, Calibration calibration, int x, int y) {
    const float value = measuredAt(detector, view, calibration, x, y);
    return fabs(value) < INFINITY ? value : inpaintedAt(detector, view, calibration, x, y);
}

kernel void addViews(const Detector detector, View views, Calibration calibration, int count, global float* sums) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= detector.width || y >= detector.height) return;
    float sum = 0;
    for (long view = 0; view < count; ++view)
        sum += integralAt(&detector, views + view * detector.width * detector.height, calibration, x, y);
    sums[y * detector.width + x] += sum;
}

// `u` runs across the rotation axis, and `v` along it.
INLINE float correctedAt(const Detector* detector, const PaddedDetector* padded, View view, Calibration calibration,
                         int u, int v) {
    const int x = padded->isTransposed ? v : u, y = padded->isTransposed ? u : v;
    float p = integralAt(detector, view, calibration, x, y);
    if (detector->hasRings) p -= calibration[3 * (y * detector->width + x) + 2];
    const float* c = detector->hardening;
    return p * (c[0] + p * (c[1] + p * (c[2] + p * c[3])));
}

INLINE float sineSquared(float quarterTurns) {
    return 0.5f - 0.5f * cospi(clamp(quarterTurns, 0.0f, 1.0f));
}

// A ray's share of the line that it measures. It and the ray that comes the other way have 1 between them: by Parker
// (1982) on a short arc, and by Wang (2002) on a displaced detector.
INLINE float shareOf(const PaddedDetector* padded, float angle, float along, float across) {
    if (padded->coverage == coversTwice) return 0.5f;
    if (padded->coverage == coversOnce) return 1;
    const float fan = padded->isParallel ? across : atan2(across, along), over = padded->overscan;
    if (padded->coverage == coversDisplaced) return sineSquared(0.5f + 0.5f * fan / padded->overlap);
    if (angle < 2 * (over - fan)) return sineSquared(angle / (2 * (over - fan)));
    return over + fan > 0 ? sineSquared((M_PI_F + 2 * over - angle) / (2 * (over + fan))) : 1;
}

INLINE float weighedAt(const Detector* detector, const PaddedDetector* padded, View view, Calibration calibration,
                       global const ViewWeights* weights, int u, int row) {
    const int columns = padded->isTransposed ? detector->height : detector->width;
    const int rows = padded->isTransposed ? detector->width : detector->height;
    // The outer rows go on for one more, so that they hold up to the detector's edge.
    const float v = row - padded->top + weights->shear * (u - 0.5f * columns);
    if (u < 0 || u >= columns || v < -1 || v > rows) return 0;
    const float inner = v < 0 ? 0 : v > rows - 1 ? rows - 1 : v, part = inner - (int)inner;
    float p = correctedAt(detector, padded, view, calibration, u, inner);
    if (part > 0) p += part * (correctedAt(detector, padded, view, calibration, u, (int)inner + 1) - p);

    const float along = MAPPED(weights->rayFromPixel, 0, u, v, 0), across = MAPPED(weights->rayFromPixel, 1, u, v, 0);
    const float up = MAPPED(weights->rayFromPixel, 2, u, v, 0);
    const float cosine = padded->isParallel ? 1 : along / sqrt(along * along + across * across + up * up);
    return p * weights->scale * cosine * shareOf(padded, weights->angle, along, across);
}

// The filter is real, so two rows pass through it as the parts of one complex row.
kernel void weigh(const Detector detector, const PaddedDetector padded, View views, Calibration calibration,
                  global const ViewWeights* restrict weights, int first, int count, global float2* restrict pairs) {
    const int x = get_global_id(0), pair = get_global_id(1), index = get_global_id(2);
    if (x >= padded.fftLength || 2 * pair >= padded.height) return;
    View view = views + (long)index * detector.width * detector.height;
    float2 values = 0;
    if (index < count && x < padded.width) {
        values.x = weighedAt(&detector, &padded, view, calibration, weights + first + index, x - padded.left, 2 * pair);
        values.y =
            weighedAt(&detector, &padded, view, calibration, weights + first + index, x - padded.left, 2 * pair + 1);
    }
    pairs[((long)index * (padded.height / 2) + pair) * padded.fftLength + x] = values;
}

kernel void applyResponse(const PaddedDetector padded, global const float* restrict response,
                          global float2* restrict pairs) {
    const int x = get_global_id(0), pair = get_global_id(1);
    if (x < padded.fftLength && 2 * pair < padded.height)
        pairs[((long)get_global_id(2) * (padded.height / 2) + pair) * padded.fftLength + x] *= response[x];
}

// Columns are stored whole, since voxels that are neighbours along the rotation axis fall into one. The border is zero,
// and two wide at the far ends, so that a sample that is clamped to it has a next neighbour.
kernel void storeColumns(const PaddedDetector padded, global const float2* restrict pairs,
                         global float2* restrict columns) {
    const int x = get_global_id(0), pair = get_global_id(1), pairCount = padded.height / 2;
    if (x >= padded.width || pair >= pairCount) return;
    const long index = get_global_id(2);
    float2 values =
        x > 0 && x < padded.width - 2 ? pairs[(index * pairCount + pair) * padded.fftLength + x] : (float2)0;
    if (pair == 0) values.x = 0;
    if (pair == pairCount - 1) values = 0;
    columns[(index * padded.width + x) * pairCount + pair] = values;
}
