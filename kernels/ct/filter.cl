// From line integrals to the filtered views that FDK backprojects. A `band` is the first of some rows, and their
// number.

#include "ct/maps.h"

#define Picture global const float* restrict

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

// The picture holds the rows of `read`.
INLINE float weighedAt(const PaddedDetector* padded, Picture picture, int2 read, global const ViewWeights* weights,
                       int u, int row) {
    // The outer rows go on for one more, so that they hold up to the detector's edge.
    const float v = row - padded->top + weights->shear * (u - 0.5f * padded->columns);
    if (u < 0 || u >= padded->columns || (!padded->repeatsOuterRows && (v < -1 || v > padded->rows))) return 0;
    const int last = read.x + read.y - 1;
    const float inner = v < read.x ? read.x : v > last ? last : v, part = inner - (int)inner;
    picture += ((int)inner - read.x) * padded->columns + u;
    const float p = part > 0 ? picture[0] + part * (picture[padded->columns] - picture[0]) : picture[0];

    const float along = MAPPED(weights->rayFromPixel, 0, u, v, 0), across = MAPPED(weights->rayFromPixel, 1, u, v, 0);
    const float up = MAPPED(weights->rayFromPixel, 2, u, v, 0);
    const float cosine = padded->isParallel ? 1 : along / sqrt(along * along + across * across + up * up);
    return p * weights->scale * cosine * shareOf(padded, weights->angle, along, across);
}

// The filter is real, so two rows pass through it as the parts of one complex row.
kernel void weigh(const PaddedDetector padded, int2 band, Picture pictures, int2 read,
                  global const ViewWeights* restrict weights, int first, int count, global float2* restrict pairs) {
    const int x = get_global_id(0), pair = get_global_id(1), index = get_global_id(2);
    if (x >= padded.fftLength || 2 * pair >= band.y) return;
    Picture picture = pictures + (long)index * padded.columns * read.y;
    float2 values = 0;
    if (index < count && x < padded.width) {
        values.x = weighedAt(&padded, picture, read, weights + first + index, x - padded.left, band.x + 2 * pair);
        values.y = weighedAt(&padded, picture, read, weights + first + index, x - padded.left, band.x + 2 * pair + 1);
    }
    pairs[((long)index * (band.y / 2) + pair) * padded.fftLength + x] = values;
}

INLINE float meanOf(global const float* first, int stride, int count) {
    float sum = 0;
    for (int at = 0; at < count; ++at) sum += first[at * stride];
    return sum / count;
}

// An object that is wider than the detector leaves a step at a row's end, which the filter would turn into a bright
// rim. So the row goes on as that of a cylinder does, whose square is a parabola: the one with the row's value and
// slope at that end, and its value in the middle. A work-item takes one end of one row.
kernel void extendRows(const PaddedDetector padded, int rowCount, global float* restrict pairs) {
    const int item = get_global_id(0), row = item / 2, outwards = item % 2 == 0 ? -1 : 1;
    if (row >= rowCount || padded.columns < 8) return;
    pairs += (long)(row / 2) * 2 * padded.fftLength + row % 2;
    const int edge = padded.left + (outwards < 0 ? 0 : padded.columns - 1), width = max(padded.columns / 64, 2);
    // The short side of a displaced detector has been weighted down to nothing.
    if (pairs[2 * edge] <= 0) return;
    const int inwards = -2 * outwards, room = padded.columns / 2;
    const float middle = 0.5f * (padded.columns - width), inset = 0.5f * (width - 1);
    const float outer = meanOf(pairs + 2 * edge, inwards, width),
                inner = meanOf(pairs + 2 * edge + inwards * width, inwards, width),
                far = meanOf(pairs + 2 * edge + inwards * (int)middle, inwards, width);
    const float square = outer * outer, slope = fmin((square - inner * inner) / width, 0.0f);
    const float fitted = (square - slope * middle - far * far) / (middle * (middle - width));
    const float bend = fmax(fmax(fitted, 0.0f), (square + slope * room) / (room * (float)(room + width)));
    for (int step = 1; step <= room && outer > 0; ++step) {
        const float distance = step + inset, left = square + distance * (slope - bend * (distance + width));
        if (left <= 0) break;
        pairs[2 * ((edge + outwards * step + padded.fftLength) % padded.fftLength)] = sqrt(left);
    }
}

kernel void applyResponse(const PaddedDetector padded, int2 band, global const float* restrict response,
                          global float2* restrict pairs) {
    const int x = get_global_id(0), pair = get_global_id(1);
    if (x < padded.fftLength && 2 * pair < band.y)
        pairs[((long)get_global_id(2) * (band.y / 2) + pair) * padded.fftLength + x] *= response[x];
}

// Columns are stored whole, since voxels that are neighbours along the rotation axis fall into one. The border is zero,
// and two wide at the far ends, so that a sample that is clamped to it has a next neighbour.
kernel void storeColumns(const PaddedDetector padded, int2 band, global const float2* restrict pairs,
                         global float2* restrict columns) {
    const int x = get_global_id(0), pair = get_global_id(1), pairCount = band.y / 2, row = band.x + 2 * pair;
    if (x >= padded.width || pair >= pairCount) return;
    const long index = get_global_id(2);
    float2 values =
        x > 0 && x < padded.width - 2 ? pairs[(index * pairCount + pair) * padded.fftLength + x] : (float2)0;
    if (!padded.repeatsOuterRows && row == 0) values.x = 0;
    if (!padded.repeatsOuterRows && row == padded.height - 2) values = 0;
    columns[(index * padded.width + x) * pairCount + pair] = values;
}
