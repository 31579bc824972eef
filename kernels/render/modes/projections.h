// One grey value for each ray that meets any data.
#pragma once

#include "render/layer_set.h"
#include "render/ray_state.h"

INLINE Sum greySum(const Parameters* p, Palette palette, Float value, Int hasData, Float t) {
    return sumOf(paletteColour(p, palette, value), oneIf(hasData && !isHidden(p, value)), t);
}

INLINE Float projectedSampleAt(const Parameters* p, Voxels voxels, Vec point) {
    return p->isNearest ? nearestVoxelAt(&p->grid, voxels, point) : sampleAt(&p->grid, voxels, point);
}

// Normalised values run from 0 to 1 over the range shown; for the minimum, they run backwards.
INLINE Sum traceMaximum(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette,
                        Voxels lightVolumes, const Ray* ray, RayState* state) {
    Float highest = state->isFresh ? p->normalisation.visibleAbove : state->accumulated.alpha;
    Float where = state->isFresh ? 0.5f * (ray->enter + ray->leave) : state->accumulated.depth;
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk)) {
        // A block that holds nothing higher is as good as empty.
        const Int level = highest < 0.0f ? -1 : TO_INT(laneClamp(highest, 0.0f, 1.0f) * (float)maximumLevels);
        if (!isAtSpan(p, voxels, distanceMap, ray, maxBlockDistance + 1 + level, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float t = clampedSample(walk, ray, k), sample = projectedSampleAt(p, voxels, pointAt(ray, t));
            const Float value = laneMax(normalisedValue(&p->normalisation, sample), 0.0f);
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

// Of a signed layer, the value that lies furthest outside its hidden band, on either side.
INLINE Sum traceLargestMagnitude(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap,
                                 Palette palette, Voxels lightVolumes, const Ray* ray, RayState* state) {
    const float zero = (0.5f * (p->hiddenFrom + p->hiddenTo) - p->greyOffset) / p->greyScale;
    Float largest = state->accumulated.alpha, where = state->accumulated.depth;
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, maxBlockDistance, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float t = clampedSample(walk, ray, k), sample = projectedSampleAt(p, voxels, pointAt(ray, t));
            const Float value = normalisedValue(&p->normalisation, sample) - zero;
            const Int isLarger = walk->live && !isGap(sample) && laneAbs(value) >= laneAbs(largest);
            largest = isLarger ? value : largest;
            where = isLarger ? t : where;
        }
    }
    state->accumulated.alpha = largest;
    state->accumulated.depth = where;
    return greySum(p, palette, zero + largest, where > 0.0f, where);
}

// The lowest value is normalised to 0, so spans that hold nothing else add nothing to the total.
INLINE Sum traceAverage(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette,
                        Voxels lightVolumes, const Ray* ray, RayState* state) {
    Float total = state->accumulated.alpha, lengthWithData = state->accumulated.depth;
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, maxBlockDistance, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float sample = projectedSampleAt(p, voxels, pointAt(ray, walk->t + (k + 0.5f)));
            const Int counts = walk->live && !isGap(sample);
            const Float coverage = coverageOf(walk, ray, k);
            total += counts ? normalisedValue(&p->normalisation, sample) * coverage : 0.0f;
            lengthWithData += counts ? coverage : 0.0f;
            walk->cursor.isInside =
                counts && normalisedValue(&p->normalisation, sample) > p->normalisation.visibleAbove;
        }
    }
    state->accumulated.alpha = total;
    state->accumulated.depth = lengthWithData;
#ifndef HAS_GAPS
    lengthWithData = ray->leave - ray->enter; // the spans that were skipped count too
#endif
    return greySum(p, palette, total / lengthWithData, lengthWithData > 0.0f, 0.5f * (ray->enter + ray->leave));
}
