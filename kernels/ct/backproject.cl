// Voxel-driven backprojection. A work-item keeps a run of voxels along the rotation axis in registers while many views
// pass, so the volume is read and written once for them all. The axes a, b and c are the grid's, with c nearest to the
// rotation axis. Sums are stored run by run.

#include "ct/maps.h"
#include "lanes.h"

#if LANES == 1
#define RUN singleLaneRun
#else
#define RUN LANES
#endif
#define VECTORS (RUN / LANES)

#ifdef IN_IMAGES
#define Views read_only image2d_array_t
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

INLINE Float sampleAt(Views views, int2 size, int view, Float u, Float v) {
    return read_imagef(views, bilinear, (float4)(v + 0.5f, u + 0.5f, view, 0)).x;
}
#else
#define Views global const float* restrict

INLINE Float downColumn(Views column, Int row, Float part) {
    return laneMix(BITS_AS_FLOAT(GATHER_WORDS(column, row)), BITS_AS_FLOAT(GATHER_WORDS(column + 1, row)), part);
}

#ifdef PICK
typedef struct __attribute__((packed)) {
    Float first, second;
} Window;

INLINE Float downWindow(Views start, Int row, Float part) {
    const Window window = *(global const Window*)start;
    return laneMix(PICK(window.first, window.second, row), PICK(window.first, window.second, row + 1), part);
}
#endif

INLINE Float sampleAt(Views views, int2 size, int view, Float u, Float v) {
    views += (long)view * size.x * size.y;
    u = laneClamp(u, 0.0f, size.x - 2.0f);
    v = laneClamp(v, 0.0f, size.y - 2.0f);
    const Int column = TO_INT(u), row = TO_INT(v);
    const Float down = v - TO_FLOAT(row);
#ifdef PICK
    // A run mostly falls into two vectors' worth of two or three columns. Loading those and picking from them is
    // several times as fast as gathering.
    const int left = MIN_OF_ENDS(column), top = MIN_OF_ENDS(row);
    const Float across = u - (float)left;
    const Int below = row - top;
    if (!ANY(across >= 2.0f || below > 2 * LANES - 2)) {
        Views corner = views + left * size.y + top;
        const Float middle = downWindow(corner + size.y, below, down);
        const Float near = laneMix(downWindow(corner, below, down), middle, across);
        if (!ANY(across > 1.0f)) return near;
        return across > 1.0f ? laneMix(middle, downWindow(corner + 2 * size.y, below, down), across - 1.0f) : near;
    }
#endif
    const Int at = column * size.y + row;
    return laneMix(downColumn(views, at, down), downColumn(views + size.y, at, down), u - TO_FLOAT(column));
}
#endif

// `extent` counts voxels along a and b, and runs along c, of the part of the grid that begins at `origin`. Depths are 1
// at the rotation axis.
kernel void backproject(int4 extent, int4 origin, int firstRun, const FieldOfView field, const Batch batch, Views views,
                        int2 size, int isFirst, global Float* restrict sums) {
    const int i = get_global_id(0), j = get_global_id(1), run = firstRun + get_global_id(2);
    // A texture unit serves four work-items at once, and a third faster if they form a square than if they form a row.
    const int across = (i & ~3) | (j & 1) << 1 | (i & 1), down = (j & ~1) | (i >> 1 & 1);
    const int a = origin.x + across, b = origin.y + down, start = origin.z + run * RUN;
    if (across >= extent.x || down >= extent.y || !mayBeSeen(&field, a, b, start + 0.5f * (RUN - 1), 0.5f * RUN))
        return;
    sums += (((long)run * extent.y + down) * extent.x + across) * VECTORS;
    Float own[VECTORS];
#pragma unroll
    for (int vector = 0; vector < VECTORS; ++vector) own[vector] = isFirst ? 0.0f : sums[vector];

    for (int view = 0; view < batch.count; ++view) {
        const Map map = batch.pixelFromVoxel[view];
        const float x = MAPPED(map, 0, a, b, start), y = MAPPED(map, 1, a, b, start), w = MAPPED(map, 2, a, b, start);
#pragma unroll
        for (int vector = 0; vector < VECTORS; ++vector) {
            const Float c = TO_FLOAT(vector * LANES + LANE_NUMBERS);
            const Float nearness = RECIPROCAL(laneMax(w + ENTRY(map, 2, 2) * c, 1e-3f));
            own[vector] += nearness * nearness *
                           sampleAt(views, size, view, (x + ENTRY(map, 0, 2) * c) * nearness,
                                    (y + ENTRY(map, 1, 2) * c) * nearness);
        }
    }
#pragma unroll
    for (int vector = 0; vector < VECTORS; ++vector) sums[vector] = own[vector];
}

// Puts the sums in the grid's own order. `axes` says which of x, y and z are a, b and c.
kernel void finishVolume(int4 size, int4 axes, int4 extent, int4 origin, const FieldOfView field,
                         global const float* restrict sums, float scale, global float* restrict volume) {
    const int voxel[3] = {get_global_id(0), get_global_id(1), get_global_id(2)};
    if (voxel[0] >= size.x || voxel[1] >= size.y) return;
    const int a = voxel[axes.x], b = voxel[axes.y], c = voxel[axes.z];
    const long at = (((long)(c / RUN) * extent.y + b) * extent.x + a) * RUN + c % RUN;
    volume[((long)voxel[2] * size.y + voxel[1]) * size.x + voxel[0]] =
        mayBeSeen(&field, origin.x + a, origin.y + b, origin.z + c, 0) ? sums[at] * scale : 0;
}
