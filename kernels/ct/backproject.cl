// Voxel-driven backprojection. A work-item keeps the sums of a run of voxels along c while the views pass, so the
// volume is read and written once for them all.
//
// Views count by the inverse square of the depth, as they do in FDK and in the adjoint of projection. With RELAXES
// their mean moves the voxel instead, which is the update of SART.

#include "ct/planes.h"

#if LANES == 1
#define RUN singleLaneRun
#else
#define RUN voxelsPerRun
#endif

#ifdef RELAXES
#define WEIGHT(nearness) 1.0f
#else
#define WEIGHT(nearness) ((nearness) * (nearness))
#endif

#define FOR_EACH_VECTOR(vector) UNROLLED_WITHOUT_LANES for (int vector = firstVector; vector < endVector; ++vector)

// A sample meets the detector if it lies between 0 and `reach`.
kernel void backproject(const Slab slab, Columns columns, int firstRun, constant Map* restrict pixelFromVoxel,
                        int count, const Planes planes, Samples views, float2 reach, int adds, float relaxation,
                        float least, global float* restrict voxels) {
    const int i = get_global_id(0), j = get_global_id(1), start = (firstRun + get_global_id(2)) * RUN;
    // A texture unit serves four work-items at once, and a third faster if they form a square than if they form a row.
    const int a = (i & ~3) | (j & 1) << 1 | (i & 1), b = (j & ~1) | (i >> 1 & 1);
    const Layout* layout = &slab.layout;
    if (a >= layout->size[0] || b >= layout->size[1]) return;
    const int2 own = ownPartOf(&slab, supportOf(&slab, columns, a, b));
    voxels += offsetIn(layout, a, b, 0);
    if (!adds)
        for (int c = start; c < min(start + RUN, layout->size[2]); c += LANES)
            if (c + LANES <= own.x || c >= own.y || own.x >= own.y) FLOATS_AT(voxels + (long)c * layout->stride[2]) = 0;
    if (max(own.x, start) >= min(own.y, start + RUN)) return;

    const int firstVector = LANES == 1 ? 0 : max(own.x - start, 0) / LANES,
              endVector = LANES == 1 ? RUN : (min(own.y - start, RUN) + LANES - 1) / LANES;
    if (adds) prefetchFloats(voxels + start + firstVector * LANES, (endVector - firstVector) * LANES);
    Float sums[RUN / LANES], hits[RUN / LANES];
    float hitsOfAll = 0;
    FOR_EACH_VECTOR(vector) sums[vector] = hits[vector] = 0;
    const float ownA = layout->origin[0] + a, ownB = layout->origin[1] + b;
    const int before = layout->origin[2] + start;
    for (int view = 0; view < count; ++view) {
        const Map map = pixelFromVoxel[view];
        const float x = MAPPED(map, 0, ownA, ownB, 0), y = MAPPED(map, 1, ownA, ownB, 0),
                    w = MAPPED(map, 2, ownA, ownB, 0);
#ifdef UPRIGHT
        const float nearness = RECIPROCAL(w > 1e-3f ? w : 1e-3f), u = x * nearness;
        const Line line = {u, y * nearness, ENTRY(map, 1, 2) * nearness, before};
        addLine(sums, firstVector, endVector, WEIGHT(nearness), views, &planes, view, &line);
#ifdef RELAXES
        const float one = line.v + line.step * (before + firstVector * LANES),
                    other = line.v + line.step * (before + endVector * LANES - 1);
        if (u <= 0 || u >= reach.x) continue;
        if (one > 0 && other > 0 && one < reach.y && other < reach.y) {
            hitsOfAll += 1;
        } else {
            FOR_EACH_VECTOR(vector) {
                const Float row = rowsOf(&line, vector * LANES + LANE_NUMBERS);
                hits[vector] += oneIf(row > 0.0f && row < reach.y);
            }
        }
#endif
#else
        FOR_EACH_VECTOR(vector) {
            const Float c = TO_FLOAT(before + vector * LANES + LANE_NUMBERS);
            const Float nearness = RECIPROCAL(laneMax(w + ENTRY(map, 2, 2) * c, 1e-3f));
            const Float u = (x + ENTRY(map, 0, 2) * c) * nearness, v = (y + ENTRY(map, 1, 2) * c) * nearness;
            sums[vector] += WEIGHT(nearness) * sampleAt(views, &planes, view, u, v);
#ifdef RELAXES
            hits[vector] += oneIf(u > 0.0f && u < reach.x && v > 0.0f && v < reach.y);
#endif
        }
#endif
    }
    FOR_EACH_VECTOR(vector) {
        const int first = start + vector * LANES;
        if (first + LANES <= own.x || first >= own.y) continue;
        global float* voxel = voxels + (long)first * layout->stride[2];
#ifdef RELAXES
        const Float value =
            laneMax(FLOATS_AT(voxel) + relaxation * sums[vector] / laneMax(hits[vector] + hitsOfAll, 1.0f), least);
#else
        const Float value = adds ? FLOATS_AT(voxel) + sums[vector] : sums[vector];
#endif
        const Int c = first + LANE_NUMBERS;
        FLOATS_AT(voxel) = c >= own.x && c < own.y ? value : 0.0f;
    }
}
