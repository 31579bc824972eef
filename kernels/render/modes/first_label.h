// The first label that shows: how a label map looks on a slice, over a projection and beside an isosurface.
#pragma once

#include "render/spans.h"
#include "render/trips.h"

INLINE Sum traceFirstLabel(const Parameters* p, Voxels voxels, Table table, Clearance clearance, Palette palette,
                           Voxels shade, const Ray* ray, Trip* trip) {
    Int hits = 0;
    Float where = ray->enter;
    for (Walk* walk = &trip->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, clearance, ray, -1, walk)) continue;
        for (int k = 0; k < spanLength; ++k) {
            const Float t = confinedSample(walk, ray, k);
            const Int shows = walk->live && materialAt(p, voxels, table, ray, t).opacity > 0.0f;
            where = shows ? t : where;
            hits = hits || shows;
            walk->live = walk->live && !shows;
        }
    }
    if (!ANY(hits)) return emptySum();

    Vec colour = materialAt(p, voxels, table, ray, where).colour;
    if (p->lighting.isOn) colour = lit(colour, 1.0f, lightAt(p, voxels, table, shade, ray, where));
    return sumOf(colour, oneIf(hits) * p->coverOpacity, where);
}
