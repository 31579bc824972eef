// The boundary of the solid whose normalised values are above 0.
#pragma once

#include "render/layer_set.h"
#include "render/ray_state.h"

INLINE Int isSolidAt(const Parameters* p, Voxels voxels, const Ray* ray, Float t) {
    const Float sample = sampleAt(&p->grid, voxels, pointAt(ray, t));
    return !isGap(sample) && normalisedValue(&p->normalisation, sample) > 0.0f;
}

// Bisects the step that ends at `t`, over which the ray has passed from one side to the other.
INLINE Float refinedCrossing(const Parameters* p, Voxels voxels, const Ray* ray, Int startsSolid, Float t) {
    Float before = laneMax(t - 1.0f, ray->enter);
    for (int halving = 0; halving < 6; ++halving) {
        const Float middle = 0.5f * (before + t);
        const Int hasCrossed = isSolidAt(p, voxels, ray, middle) != startsSolid;
        t = hasCrossed ? middle : t;
        before = hasCrossed ? before : middle;
    }
    return t;
}

// Of the launch's one layer. A second slot may colour it.
INLINE Sum traceIsosurface(LAYERS, Voxels lightVolumes, const Ray* ray, RayState* state) {
    OPEN_LAYER(0);
    Walk* walk = &state->walk;
    if (!ANY(walk->live)) return emptySum();

    // The volume's faces close the solid. An eye inside the solid sees its boundary from within.
    const Int startsSolid =
        state->isFresh ? isSolidAt(p, VOXELS_OF(0), ray, ray->enter) : state->accumulated.alpha > 0.0f;
    state->accumulated.alpha = oneIf(startsSolid);
    const Int hitsFace = walk->live && startsSolid && hasFace(ray);
    Int hits = hitsFace;
    Float where = ray->enter;

    for (walk->live = walk->live && !hits; ANY(walk->live); strideOn(walk)) {
        if (!isAtSpan(p, VOXELS_OF(0), distanceMap, ray, startsSolid ? (Int)0 : (int)maxBlockDistance, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float t = clampedSample(walk, ray, k);
            const Int crosses = walk->live && isSolidAt(p, VOXELS_OF(0), ray, t) != startsSolid;
            where = crosses ? t : where;
            hits = hits || crosses;
            walk->live = walk->live && !crosses;
        }
    }
    if (!ANY(hits)) return emptySum();

    where = refinedCrossing(p, VOXELS_OF(0), ray, startsSolid, where);
    Vec colour = ownColourAt(THE_LAYERS, 0, pointAt(ray, where), vecOf(p->surfaceColour));
    const Int showsData = hitsFace && ray->startsOnCut;
    if (p->coverOpacity > 0.0f && ANY(showsData)) {
        const Float value =
            normalisedValue(&p->normalisation, sampleAt(&p->grid, VOXELS_OF(0), pointAt(ray, ray->enter)));
        colour = vecSelect(showsData, paletteColour(p, palette, value), colour);
    }
    if (p->lighting.isOn) {
        const Vec point = pointAt(ray, where);
        const Vec normal =
            vecSelect(hitsFace, normalOfFace(&p->lighting, ray),
                      normalOfDerivatives(&p->lighting, ray, derivativesAt(&p->grid, VOXELS_OF(0), point), 1.0f));
        colour = lit(colour, 1.0f, lightOn(p, lightVolumes, point, normal));
    }
    return sumOf(colour, oneIf(hits), where);
}
