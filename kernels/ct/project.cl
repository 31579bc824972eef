// Ray-driven projection, by Joseph (1982): a ray takes one bilinear sample in each plane of voxels across the axis that
// it is nearest to. A launch serves the rays of one axis. Beyond the voxels lies a border of zeros, so a ray may well
// take the samples of its neighbours' stretch too.

#include "ct/planes.h"
#include "ct/rays.h"

#if LANES == 1
#define VECTORS 1
#else
#define VECTORS (raysPerRun / LANES)
#endif

#define PART(triple, axis) ((axis) == 0 ? (triple)[0] : (axis) == 1 ? (triple)[1] : (triple)[2])

typedef union {
    Float all;
    float lane[LANES];
} FloatLanes;

INLINE int clampedTo(float end, float place) {
    return place > 0 ? (place < end ? place : end) : 0;
}

// `axes` are the one that the planes lie across, and those of their u and v. Pixels count from 1.
kernel void project(const Slab slab, const FieldOfView support, int4 axes, const Planes planes, Samples voxels,
                    global const ViewRays* restrict rays, int viewCount, int firstBand, int2 detector,
                    const Planes views, int adds, global float* restrict integrals) {
    const int i = get_global_id(0), view = get_global_id(1), band = firstBand + get_global_id(2);
#if LANES == 1
    // Four work-items form a square, and a band of rows keeps its voxels in the cache while all views pass.
    const int column = 1 + ((i >> 4) * 2 | (i >> 1 & 1)), start = 1 + band * singleLaneBand + ((i >> 1 & 6) | (i & 1));
#else
    const int column = 1 + i, start = band * raysPerRun;
#endif
    if (column > detector.x || start > detector.y || view >= viewCount) return;
    const Layout* layout = &slab.layout;
    float low[3], high[3];
#pragma unroll
    for (int k = 0; k < 3; ++k)
        low[k] = layout->origin[k] + slab.first[k] - 1, high[k] = layout->origin[k] + slab.end[k];
    const ViewRays own = rays[view];

    // Where each ray meets plane 0, and how it moves for each further one.
    FloatLanes us[VECTORS], vs[VECTORS], slopesU[VECTORS], slopesV[VECTORS], firsts = {1e9f}, lasts = {-1e9f};
    Float scales[VECTORS], sums[VECTORS];
    int firstVector = VECTORS, endVector = 0;
    const int vectors = LANES == 1 ? 1 : min((detector.y - start) / LANES + 1, VECTORS);
    for (int vector = 0; vector < vectors; ++vector) {
        const Int row = start + vector * LANES + LANE_NUMBERS;
        const Ray ray = rayOf(&own, column, TO_FLOAT(row), &support, low, high);
        const Float a = laneAbs(ray.direction[0]), b = laneAbs(ray.direction[1]), c = laneAbs(ray.direction[2]);
        const Int isOwn = row >= 1 && row <= detector.y &&
                          (c > a && c > b ? (Int)2
                           : b > a        ? (Int)1
                                          : (Int)0) == axes.x;
        const Float ahead = PART(ray.direction, axes.x), pace = 1.0f / ahead;
        const Float plane = PART(ray.through, axes.x) - (float)PART(layout->origin, axes.x);
        slopesU[vector].all = PART(ray.direction, axes.y) * pace;
        slopesV[vector].all = PART(ray.direction, axes.z) * pace;
        us[vector].all = PART(ray.through, axes.y) - (float)PART(layout->origin, axes.y) - plane * slopesU[vector].all;
        vs[vector].all = PART(ray.through, axes.z) - (float)PART(layout->origin, axes.z) - plane * slopesV[vector].all;
        scales[vector] = isOwn ? ray.directionInMm * laneAbs(pace) : 0.0f;
        sums[vector] = 0;

        const Int meets = isOwn && ray.enters < ray.leaves;
        if (!ANY(meets)) continue;
        firstVector = min(firstVector, vector), endVector = vector + 1;
        Float first = plane + ahead * (ahead > 0.0f ? ray.enters : ray.leaves);
#if LANES == 1
        // Neighbours that begin together sample one plane at a time.
        first = fmax(floor(first / 8) * 8, ahead > 0 ? plane + ahead * own.source : 0);
#endif
        firsts.all = meets ? laneMin(first, firsts.all) : firsts.all;
        lasts.all = meets ? laneMax(plane + ahead * (ahead > 0.0f ? ray.leaves : ray.enters), lasts.all) : lasts.all;
    }
    float first = 1e9f, last = -1e9f;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        first = fmin(first, firsts.lane[lane]), last = fmax(last, lasts.lane[lane]);

    // The first ray and the last.
    const float u = us[0].lane[0], slopeU = slopesU[0].lane[0], v = vs[0].lane[0], slopeV = slopesV[0].lane[0];
    const float lastV = vs[vectors - 1].lane[LANES - 1], lastSlopeV = slopesV[vectors - 1].lane[LANES - 1];
    const int end = min((int)floor(last) + 1, PART(slab.end, axes.x));
#if LANES == 1
    firstVector = 0, endVector = 1;
#pragma unroll 8
#endif
    for (int plane = max((int)ceil(first), PART(slab.first, axes.x)); plane < end; ++plane) {
#ifdef PICK
        // The next plane's lines lie far away in memory, where the processor would not look for them.
        const int soon = plane + 2;
        const float one = v + slopeV * soon, other = lastV + lastSlopeV * soon;
        const int top = clampedTo(planes.height, one < other ? one : other),
                  count = planes.strideV == 1 ? clampedTo(planes.height, one < other ? other : one) - top + 16 : 0;
        Samples next =
            voxels + (long)soon * planes.stride + (long)clampedTo(planes.width, u + slopeU * soon) * planes.strideU;
        prefetchFloats(next + top, count);
        prefetchFloats(next + planes.strideU + top, count);
#endif
#ifdef UPRIGHT
        const Line line = {u + slopeU * plane, v + slopeV * plane,
                           (lastV - v + (lastSlopeV - slopeV) * plane) * (1.0f / (vectors * LANES - 1))};
        addLine(sums, firstVector, endVector, 1, voxels, &planes, plane, &line);
#else
        for (int vector = firstVector; vector < endVector; ++vector)
            sums[vector] += sampleAt(voxels, &planes, plane, us[vector].all + slopesU[vector].all * (float)plane,
                                     vs[vector].all + slopesV[vector].all * (float)plane);
#endif
    }

    integrals += (long)view * views.stride + column * views.strideU + start;
    for (int vector = 0; vector < vectors; ++vector) {
        const Int isOwn = scales[vector] > 0.0f;
        if (!ANY(isOwn)) continue;
        const Float old = adds || LANES > 1 ? FLOATS_AT(integrals + vector * LANES) : 0.0f;
        FLOATS_AT(integrals + vector * LANES) = isOwn ? sums[vector] * scales[vector] + (adds ? old : 0.0f) : old;
    }
}
