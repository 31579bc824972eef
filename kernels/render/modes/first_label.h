// The first label that shows: how a label map looks on a slice, over a projection and beside an isosurface.
#pragma once

#include "render/materials.h"
#include "render/ray_state.h"

INLINE Sum traceFirstLabel(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette,
                           Voxels lightVolumes, const Ray* ray, RayState* state) {
    Int hits = 0;
    Float where = ray->enter;
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, maxBlockDistance, walk)) continue;
        for (int k = 0; k < spanLength; ++k) {
            const Float t = clampedSample(walk, ray, k);
            const Int shows = walk->live && materialAt(p, voxels, table, ray, t).opacity > 0.0f;
            where = shows ? t : where;
            hits = hits || shows;
            walk->live = walk->live && !shows;
        }
    }
    if (!ANY(hits)) return emptySum();

    Vec colour = materialAt(p, voxels, table, ray, where).colour;
    if (p->lighting.isOn) colour = lit(colour, 1.0f, lightAt(p, voxels, table, lightVolumes, ray, where));
    return sumOf(colour, oneIf(hits) * p->coverOpacity, where);
}
