// Emission and absorption, lit. Each layer hides what lies behind it in all the others.
#pragma once

#include "render/layer_walk.h"
#include "render/mixture.h"
#include "render/ray_state.h"
#include "render/spans.h"

// What all layers hold in one span.
typedef struct {
    Mixture samples[spanLength];
    bool isEmpty;
    // The slice that covers a cut. Cuts leave a convex part, so a ray meets at most one.
    Mixture face;
    Float faceAt;
    // Of the layer being mixed. The first of a pack finds these for the others.
    Walk walk;
    float4 highest;
} MixedSpan;

// Most channels are clear in most places, and this tells so for all of a pack from one fetch a sample.
INLINE bool mayShowInPack(const Parameters* p, Voxels pack, const Ray* ray, MixedSpan* mixed) {
#ifdef PACK_COMPONENTS
    if (p->grid.component == 0) return true;
    if (p->grid.component == 1) {
        mixed->highest = 0;
#pragma unroll
        for (int k = 0; k < spanLength; ++k)
            mixed->highest = fmax(mixed->highest, componentsAt(pack, pointAt(ray, mixed->walk.t + (k + 0.5f))));
    }
    return normalisedValue(&p->normalisation, componentOf(mixed->highest, p->grid.component)) >
           p->normalisation.visibleAbove;
#else
    return true;
#endif
}

INLINE void mixSpan(LAYERS, int layer, Voxels own, Voxels lightVolumes, const Ray* ray, const Walk* ofAll,
                    Cursor* cursor, Float unhidden, MixedSpan* mixed) {
    OPEN_LAYER(layer);
    if (COMPONENT_OF(layer) <= 1) mixed->walk = takeSpan(&p->grid, own, ray, ofAll, cursor);
    const Walk walk = mixed->walk;
    if (!ANY(walk.live)) return;
    const Int meetsCut = ray->startsOnCut && walk.t <= ray->enter && isInSpan(&walk, ray->enter);
    if (ANY(meetsCut) && p->coverOpacity > 0.0f) {
        const Material face = litCutFace(p, lightVolumes, ray, cutFaceOf(p, own, table, palette, ray));
        mixIn(&mixed->face, face.colour, meetsCut ? face.opacity : 0.0f);
        mixed->faceAt = meetsCut ? ray->enter : mixed->faceAt;
        mixed->isEmpty = false;
    }

    Span span;
    if (!mayShowInPack(p, own, ray, mixed) || !sampleSpan(p, own, ray, &walk, &span)) return;
    shadeSpan(p, own, table, lightVolumes, ray, &walk, unhidden, &span);
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Vec colour = ownColourAt(THE_LAYERS, layer, pointAt(ray, walk.t + (k + 0.5f)), span.materials[k].colour);
        mixIn(&mixed->samples[k], lit(colour, 1.0f, span.lights[k]), span.materials[k].opacity);
    }
    cursor->isInside = cursor->isInside || span.materials[spanLength - 1].opacity > 0.0f;
    mixed->isEmpty = false;
}

INLINE Sum overSpan(Sum sum, const MixedSpan* mixed, Float t) {
    const bool hasFace = ANY(mixed->faceAt < INFINITY);
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Float from = t + (float)k;
        if (hasFace) {
            const Int isHere = from <= mixed->faceAt && mixed->faceAt < from + 1.0f;
            sum = plusShare(sum, sumOfMixture(&mixed->face, isHere ? mixed->faceAt : 0.0f),
                            isHere ? 1.0f - sum.alpha : 0.0f);
        }
        sum = over(sum, sumOfMixture(&mixed->samples[k], from + 0.5f));
    }
    return sum;
}

INLINE Sum traceComposite(LAYERS, Voxels lightVolumes, const Ray* rays, RayState* state) {
    Walk* walk = &state->walk;
    Cursor cursors[MOST_LAYERS];
    FOR_LAYERS(layer) cursors[layer] = cursorFrom(&rays[layer], walk->t);
    Sum sum = state->accumulated;
    for (; ANY(walk->live); strideOn(walk)) {
        if (!isAtSpanOfLayers(THE_LAYERS, rays, cursors, walk)) continue;
        MixedSpan mixed = {
            {emptyMixture(), emptyMixture(), emptyMixture(), emptyMixture()}, true, emptyMixture(), INFINITY};
#define MIX_SPAN(n)                                                                                                    \
    mixSpan(THE_LAYERS, n, VOXELS_OF(n), lightVolumes, &rays[n], walk, CURSOR_OF(n), 1.0f - sum.alpha, &mixed);
        EACH_LAYER(MIX_SPAN)
        if (mixed.isEmpty) continue;
        sum = overSpan(sum, &mixed, walk->t);
        walk->live = walk->live && sum.alpha < OPAQUE_ENOUGH;
    }
    state->accumulated = sum;
    return toppedUp(sum);
}
