// Emission and absorption, lit.
#pragma once

#include "render/spans.h"
#include "render/trips.h"

INLINE float batchLimitAfter(const Lighting* lighting, int k) {
    return k == spanLength - 1 ? 0.0f : k == spanLength / 2 - 1 ? lighting->midSpanLimit : lighting->batchLimit;
}

// A gradient costs seven samples, so neighbours that add little to the pixel share one, taken where their opacity is
// centred. A batch of them ends with its span, or as soon as it matters.
INLINE Sum traceComposite(const Parameters* p, Voxels voxels, Table table, Clearance clearance, Palette palette,
                          Voxels shade, const Ray* ray, Trip* trip) {
    Sum sum = trip->kept;
    if (p->coverOpacity > 0.0f && ANY(ray->startsOnCut)) {
        const Material face = litCutFace(p, shade, ray, cutFaceOf(p, voxels, table, palette, ray));
        sum = plusShare(sum, sumOf(face.colour, face.opacity, ray->enter), oneIf(trip->isFresh));
    }
    for (Walk* walk = &trip->walk; ANY(walk->live); strideOn(walk, ray)) {
        if (!isAtSpan(p, voxels, clearance, ray, -1, walk)) continue;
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
                                   lightAt(p, voxels, table, shade, ray, greater(meanDepth(batch), walk->t)));
            sum = plusShare(sum, shown, oneIf(ends));
            batch = plusShare(emptySum(), batch, oneIf(!ends));
            walk->live = walk->live && sum.alpha < OPAQUE_ENOUGH;
        }
    }
    trip->kept = sum;
    return toppedUp(sum);
}
