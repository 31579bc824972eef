// One grey value for each ray that meets any data.
#pragma once

#include "render/classification.h"
#include "render/ray_state.h"
#include "render/sampling.h"

INLINE Sum greySum(const Parameters* p, Palette palette, Float value, Int hasData, Float t) {
    return sumOf(paletteColour(p, palette, value), oneIf(hasData), t);
}

// Normalised values run from 0 to 1 over the range shown; for the minimum, they run backwards.
INLINE Sum traceMaximum(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette,
                        Voxels lightVolumes, const Ray* ray, RayState* state) {
    Float highest = state->isFresh ? p->normalisation.visibleAbove : state->accumulated.alpha;
    Float where = state->isFresh ? 0.5f * (ray->enter + ray->leave) : state->accumulated.depth;
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, -1, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float t = clampedSample(walk, ray, k), sample = sampleAt(&p->grid, voxels, pointAt(ray, t));
            const Float value = laneMax(normalisedValue(&p->normalisation, sample), -1.0f);
            const Int isHigher = walk->live && !isGap(sample) && value > highest;
            highest = isHigher ? value : highest;
            where = isHigher ? t : where;
        }
        walk->live = walk->live && highest < 1.0f;
    }
    state->accumulated.alpha = highest;
    state->accumulated.depth = where;
    return greySum(p, palette, highest, ray->enter < ray->leave && highest > -INFINITY, where);
}

// The lowest value is normalised to 0, so spans that hold nothing else add nothing to the total.
INLINE Sum traceAverage(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette,
                        Voxels lightVolumes, const Ray* ray, RayState* state) {
    Float total = state->accumulated.alpha, lengthWithData = state->accumulated.depth;
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, -1, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float sample = sampleAt(&p->grid, voxels, pointAt(ray, walk->t + (k + 0.5f)));
            const Int counts = walk->live && !isGap(sample);
            const Float coverage = coverageOf(walk, ray, k);
            total += counts ? normalisedValue(&p->normalisation, sample) * coverage : 0.0f;
            lengthWithData += counts ? coverage : 0.0f;
        }
    }
    state->accumulated.alpha = total;
    state->accumulated.depth = lengthWithData;
#ifndef HAS_GAPS
    lengthWithData = ray->leave - ray->enter; // the spans that were skipped count too
#endif
    return greySum(p, palette, total / lengthWithData, lengthWithData > 0.0f, 0.5f * (ray->enter + ray->leave));
}
