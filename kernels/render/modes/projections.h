// One grey value for each ray that meets any data.
#pragma once

#include "render/classification.h"
#include "render/sampling.h"
#include "render/trips.h"

INLINE Sum greySum(const Parameters* p, Palette palette, Float level, Int hasData, Float t) {
    return sumOf(paletteColour(p, palette, level), oneIf(hasData), t);
}

// Levels run from 0 to 1 over the range shown; for the minimum, they run backwards.
INLINE Sum traceMaximum(const Parameters* p, Voxels voxels, Table table, Clearance clearance, Palette palette,
                        Voxels shade, const Ray* ray, Trip* trip) {
    Float highest = trip->isFresh ? p->levels.visibleAbove : trip->kept.alpha;
    Float where = trip->isFresh ? 0.5f * (ray->enter + ray->leave) : trip->kept.depth;
    for (Walk* walk = &trip->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, clearance, ray, -1, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float t = confinedSample(walk, ray, k), sample = sampleAt(&p->grid, voxels, pointAt(ray, t));
            const Float level = greater(levelOf(&p->levels, sample), -1.0f);
            const Int isHigher = walk->live && !isGap(sample) && level > highest;
            highest = isHigher ? level : highest;
            where = isHigher ? t : where;
        }
        walk->live = walk->live && highest < 1.0f;
    }
    trip->kept.alpha = highest;
    trip->kept.depth = where;
    return greySum(p, palette, highest, ray->enter < ray->leave && highest > -INFINITY, where);
}

// The lowest value has level 0, so spans that hold nothing else add nothing to the total.
INLINE Sum traceAverage(const Parameters* p, Voxels voxels, Table table, Clearance clearance, Palette palette,
                        Voxels shade, const Ray* ray, Trip* trip) {
    Float total = trip->kept.alpha, lengthWithData = trip->kept.depth;
    for (Walk* walk = &trip->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, clearance, ray, -1, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float sample = sampleAt(&p->grid, voxels, pointAt(ray, walk->t + (k + 0.5f)));
            const Int counts = walk->live && !isGap(sample);
            const Float coverage = coverageOf(walk, ray, k);
            total += counts ? levelOf(&p->levels, sample) * coverage : 0.0f;
            lengthWithData += counts ? coverage : 0.0f;
        }
    }
    trip->kept.alpha = total;
    trip->kept.depth = lengthWithData;
#ifndef HAS_GAPS
    lengthWithData = ray->leave - ray->enter; // the spans that were skipped count too
#endif
    return greySum(p, palette, total / lengthWithData, lengthWithData > 0.0f, 0.5f * (ray->enter + ray->leave));
}
