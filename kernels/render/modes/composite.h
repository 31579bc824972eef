// Emission and absorption, lit.
#pragma once

#include "render/ray_state.h"
#include "render/spans.h"

INLINE float batchLimitAfter(const Lighting* lighting, int k) {
    return k == spanLength - 1 ? 0.0f : k == spanLength / 2 - 1 ? lighting->midSpanLimit : lighting->batchLimit;
}

// A gradient costs seven samples, so neighbours that add little to the pixel share one, taken where their opacity is
// centred. A batch of them ends with its span, or as soon as it matters.
INLINE Sum traceComposite(const Parameters* p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette,
                          Voxels lightVolumes, const Ray* ray, RayState* state) {
    Sum sum = state->accumulated;
    if (p->coverOpacity > 0.0f && ANY(ray->startsOnCut)) {
        const Material face = litCutFace(p, lightVolumes, ray, cutFaceOf(p, voxels, table, palette, ray));
        sum = plusShare(sum, sumOf(face.colour, face.opacity, ray->enter), oneIf(state->isFresh));
    }
    for (Walk* walk = &state->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, -1, walk)) continue;
        const Span span = spanOf(p, voxels, table, ray, walk);
        Sum batch = emptySum();
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Sum sample = sumOf(span.at[k].colour, span.at[k].opacity, walk->t + (k + 0.5f));
            batch = plusShare(batch, sample, walk->live ? 1.0f - sum.alpha - batch.alpha : 0.0f);
            const Int ends = batch.alpha > batchLimitAfter(&p->lighting, k);
            if (!ANY(ends)) continue;
            Sum shown = batch;
            if (p->lighting.isOn)
                shown.colour = lit(batch.colour, batch.alpha,
                                   lightAt(p, voxels, table, lightVolumes, ray, laneMax(meanDepth(batch), walk->t)));
            sum = plusShare(sum, shown, oneIf(ends));
            batch = plusShare(emptySum(), batch, oneIf(!ends));
            walk->live = walk->live && sum.alpha < OPAQUE_ENOUGH;
        }
    }
    state->accumulated = sum;
    return toppedUp(sum);
}
