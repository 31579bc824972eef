// The boundary of the solid whose levels are above 0.
#pragma once

#include "render/classification.h"
#include "render/sampling.h"
#include "render/shading.h"
#include "render/trips.h"

INLINE Int isSolidAt(const Parameters* p, Voxels voxels, const Ray* ray, Float t) {
    const Float sample = sampleAt(&p->grid, voxels, pointAt(ray, t));
    return !isGap(sample) && levelOf(&p->levels, sample) > 0.0f;
}

// Bisects the step that ends at `t`, over which the ray has passed from one side to the other.
INLINE Float refinedCrossing(const Parameters* p, Voxels voxels, const Ray* ray, Int startsSolid, Float t) {
    Float before = greater(t - 1.0f, ray->enter);
    for (int halving = 0; halving < 6; ++halving) {
        const Float middle = 0.5f * (before + t);
        const Int hasCrossed = isSolidAt(p, voxels, ray, middle) != startsSolid;
        t = hasCrossed ? middle : t;
        before = hasCrossed ? before : middle;
    }
    return t;
}

INLINE Sum traceIsosurface(const Parameters* p, Voxels voxels, Table table, Clearance clearance, Palette palette,
                           Voxels shade, const Ray* ray, Trip* trip) {
    Walk* walk = &trip->walk;
    if (!ANY(walk->live)) return emptySum();

    // The volume's faces close the solid. An eye inside the solid sees its boundary from within.
    const Int startsSolid = trip->isFresh ? isSolidAt(p, voxels, ray, ray->enter) : trip->kept.alpha > 0.0f;
    trip->kept.alpha = oneIf(startsSolid);
    const Int hitsFace = walk->live && startsSolid && hasFace(ray);
    Int hits = hitsFace;
    Float where = ray->enter;

    for (walk->live = walk->live && !hits; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, clearance, ray, !startsSolid, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float t = confinedSample(walk, ray, k);
            const Int crosses = walk->live && isSolidAt(p, voxels, ray, t) != startsSolid;
            where = crosses ? t : where;
            hits = hits || crosses;
            walk->live = walk->live && !crosses;
        }
    }
    if (!ANY(hits)) return emptySum();

    where = refinedCrossing(p, voxels, ray, startsSolid, where);
    Vec colour = vecOf(p->surfaceColour);
    const Int showsData = hitsFace && ray->startsOnCut;
    if (p->coverOpacity > 0.0f && ANY(showsData)) {
        const Float level = levelOf(&p->levels, sampleAt(&p->grid, voxels, pointAt(ray, ray->enter)));
        colour = chosen(showsData, paletteColour(p, palette, level), colour);
    }
    if (p->lighting.isOn) {
        const Vec point = pointAt(ray, where);
        const Vec normal = chosen(hitsFace, normalOfFace(&p->lighting, ray),
                                  normalOfRelief(&p->lighting, ray, reliefAt(&p->grid, voxels, point), 1.0f));
        colour = lit(colour, 1.0f, lightOn(p, shade, point, normal));
    }
    return sumOf(colour, oneIf(hits), where);
}
