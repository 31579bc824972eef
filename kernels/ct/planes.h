// Bilinear samples of a stack of planes, which is all that either operator reads: backprojection samples views, and
// projection the planes of voxels that its rays cross. A work-item's lanes lie along v.
//
// UPRIGHT says that the grid's c axis is parallel to the detector's columns, so that all lanes have one u.
#pragma once

#include "ct/maps.h"

#if LANES == 1
#define UNROLLED_WITHOUT_LANES _Pragma("unroll")
#else
#define UNROLLED_WITHOUT_LANES
#endif

#ifdef IN_IMAGES
#define Samples read_only image2d_array_t
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

INLINE Float sampleAt(Samples samples, const Planes* planes, int plane, Float u, Float v) {
    return read_imagef(samples, bilinear, (float4)(v + 0.5f - planes->firstRow, u + 0.5f, plane, 0)).x;
}
#else
#define Samples global const float* restrict

INLINE Float gatheredDown(Samples line, int stride, Offset at, Float part) {
    return laneMix(BITS_AS_FLOAT(GATHER_WORDS(line, at)), BITS_AS_FLOAT(GATHER_WORDS(line + stride, at)), part);
}

#ifdef PICK
INLINE Float pickedDown(Float first, Float second, Int row, Float part) {
    return laneMix(PICK(first, second, row), PICK(first, second, row + 1), part);
}

INLINE Float loadedDown(Samples start, Int row, Float part) {
    return pickedDown(FLOATS_AT(start), FLOATS_AT(start + LANES), row, part);
}
#endif

INLINE Float sampleAt(Samples samples, const Planes* planes, int plane, Float u, Float v) {
    const int stride = planes->strideU;
    samples += (long)plane * planes->stride;
    u = laneClamp(u, 0.0f, planes->width - 2.0f);
    v = laneMin(laneMax(v, planes->firstRow) - planes->firstRow, planes->height - 2.0f);
    const Int column = TO_INT(u), row = TO_INT(v);
    const Float down = v - TO_FLOAT(row);
#ifdef PICK
    // The lanes mostly fall into two vectors' worth of two or three lines. Loading those and picking from them is
    // several times as fast as gathering.
    const int left = MIN_OF_ENDS(column), top = MIN_OF_ENDS(row);
    const Float across = u - (float)left;
    const Int below = row - top;
    if (planes->strideV == 1 && !ANY(across < 0.0f || across >= 2.0f || below < 0 || below > 2 * LANES - 2)) {
        Samples corner = samples + (long)left * stride + top;
        const Float middle = loadedDown(corner + stride, below, down);
        const Float near = laneMix(loadedDown(corner, below, down), middle, across);
        if (!ANY(across > 1.0f)) return near;
        return across > 1.0f ? laneMix(middle, loadedDown(corner + 2 * stride, below, down), across - 1.0f) : near;
    }
#endif
    const Offset at = (Offset)column * stride + (Offset)row * planes->strideV;
    return laneMix(gatheredDown(samples, planes->strideV, at, down),
                   gatheredDown(samples + stride, planes->strideV, at, down), u - TO_FLOAT(column));
}
#endif

// Points at one u. Lane n of the sums has its own at v + step (n + before), so that a slab's voxels are rounded as
// those of the whole are.
typedef struct {
    float u, v, step;
    int before;
} Line;

INLINE Float rowsOf(const Line* line, Int lanes) {
    return line->v + line->step * TO_FLOAT(line->before + lanes);
}

// Adds `weight` times their samples to the vectors of sums from `first` to `end`.
INLINE void addLine(Float* sums, int first, int end, float weight, Samples samples, const Planes* planes, int plane,
                    const Line* line) {
#if defined(PICK) && !defined(IN_IMAGES)
    const float step = line->step, size = step < 0 ? -step : step, last = planes->height - 2.0f;
    if (size <= 2) {
        float u = line->u > 0 ? line->u : 0;
        u = u < planes->width - 2.0f ? u : planes->width - 2.0f;
        Samples left = samples + (long)plane * planes->stride + (long)(int)u * planes->strideU;
        Samples right = left + planes->strideU;
        const float ofRight = weight * (u - (int)u), ofLeft = weight - ofRight;
#define BLENDED(at) (ofLeft * FLOATS_AT(left + (at)) + ofRight * FLOATS_AT(right + (at)))
        // The lanes' rows are counted from the lowest, which is found for a vector of vectors at a time.
        const Float lanes = step * TO_FLOAT(LANE_NUMBERS);
        const float lowest = step < 0 ? step * (LANES - 1) : 0;
        for (int group = first; group < end; group += LANES) {
            const Float starts = rowsOf(line, (group + LANE_NUMBERS) * LANES) - planes->firstRow;
            const IntLanes tops = {TO_INT(laneClamp(starts + lowest, 0.0f, last))};
            const IntLanes offsets = {FLOAT_AS_BITS(starts - TO_FLOAT(tops.all))},
                           limits = {FLOAT_AS_BITS(last - TO_FLOAT(tops.all))};
            const int count = min(end - group, LANES);
#define FOR_EACH_WINDOW(sample)                                                                                        \
    for (int at = 0; at < count; ++at) {                                                                               \
        const long top = tops.lane[at];                                                                                \
        const Float place = laneClamp(lanes + as_float(offsets.lane[at]), 0.0f, as_float(limits.lane[at]));            \
        const Int row = TO_INT(place);                                                                                 \
        const Float part = place - TO_FLOAT(row);                                                                      \
        sums[group + at] += sample;                                                                                    \
    }
            if (size <= 1) {
                FOR_EACH_WINDOW(laneMix(PERMUTE(BLENDED(top), row), PERMUTE(BLENDED(top + 1), row), part))
            } else {
                FOR_EACH_WINDOW(pickedDown(BLENDED(top), BLENDED(top + LANES), row, part))
            }
        }
        return;
    }
#endif
    UNROLLED_WITHOUT_LANES
    for (int at = first; at < end; ++at)
        sums[at] += weight * sampleAt(samples, planes, plane, line->u, rowsOf(line, at * LANES + LANE_NUMBERS));
}
