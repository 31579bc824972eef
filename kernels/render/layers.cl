// Composites several layers at once, so that each hides what lies behind it in all the others. Each has its own grid,
// and leaps over its own empty space.

#include "render/layer_set.h"
#include "render/mixture.h"
#include "render/ray_state.h"

// Adds one layer's span to the mixtures. A sample keeps the light of the one before it until they matter together.
INLINE void mixSpan(LAYERS, int layer, Voxels lightVolumes, const Ray* ray, const Walk* walk, Float unhidden,
                    Mixture* mixtures) {
    OPEN_LAYER(layer);
    const Span span = spanOf(p, voxels, table, ray, walk);

    Material face = {vecZero(), 0.0f};
    if (p->coverOpacity > 0.0f && ANY(walk->live && ray->startsOnCut && walk->t <= ray->enter))
        face = litCutFace(p, lightVolumes, ray, cutFaceOf(p, voxels, table, palette, ray));

    Light light = {1.0f, 0.0f};
    Float sinceLit = INFINITY;
    for (int k = 0; k < spanLength; ++k) {
        const Float from = walk->t + (float)k, t = from + 0.5f;
        const Float cover = walk->live && from <= ray->enter && ray->enter < from + 1.0f ? face.opacity : 0.0f;
        const Float opacity = walk->live ? span.at[k].opacity * (1.0f - cover) : 0.0f;
        if (!ANY(opacity + cover > 0.0f)) continue;

        sinceLit += opacity * unhidden;
        const Int needsLight = opacity > 0.0f && sinceLit > p->lighting.batchLimit;
        if (p->lighting.isOn && ANY(needsLight)) {
            const Light fresh = lightAt(p, voxels, table, lightVolumes, ray, t);
            light.diffuse = needsLight ? fresh.diffuse : light.diffuse;
            light.specular = needsLight ? fresh.specular : light.specular;
            sinceLit = needsLight ? 0.0f : sinceLit;
        }
        const Vec own = ownColourAt(THE_LAYERS, layer, pointAt(ray, t), span.at[k].colour);
        const Float share = cover / laneMax(cover + opacity, 1e-20f);
        mixIn(&mixtures[k], plusScaled(scaled(lit(own, 1.0f, light), 1.0f - share), face.colour, share),
              cover + opacity);
    }
}

#ifdef IN_BRICKS
// For the bricks of all layers that have a span at `t`.
INLINE Int mustWaitForSpans(LAYERS, const Ray* rays, const Walk* walks, Float t, Int ask) {
    Int waits = 0;
    // A ray that waits for one layer must keep its bricks in the others.
    for (int request = brickIsUsed; request <= brickIsNeeded && ANY(ask); ++request, ask = waits) {
        for (int layer = 0; layer < LAYER_COUNT; ++layer) {
            const Int isHere = ask && walks[layer].live && walks[layer].t == t;
            if (!ANY(isHere)) continue;
            OPEN_LAYER(layer);
            const Int lacks =
                requestBricksInLayer(THE_LAYERS, layer, bricksOfSpan(p, &rays[layer], t), request, isHere);
            waits = waits || lacks;
        }
    }
    return waits;
}
#endif

kernel void raycastLayers(LAYER_ARGUMENTS, Voxels lightVolumes, global int2* restrict colours,
                          global int* restrict depths SUSPENDED_ARGUMENTS) {
    TAKE_LAYERS;
    if (!hasPixels(&p->region) || isOver(THE_SUSPENDED)) return;
    const Ray anywhere = {.leave = 1.0f};
    RayState state = loadRayState(THE_SUSPENDED, startWalk(&anywhere));
    Ray rays[MOST_LAYERS];
    Walk walks[MOST_LAYERS];
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        rays[layer] = packetRay(p);
        walks[layer] = startWalk(&rays[layer]);
        walks[layer].live = walks[layer].live && state.isToDo;
        advance(&walks[layer], &rays[layer], laneMax(state.walk.t - walks[layer].t, 0.0f));
        findSpan(p, distanceMap, &rays[layer], -1, &walks[layer]);
    }

    Sum sum = state.accumulated;
    for (;;) {
        Float t = INFINITY;
        for (int layer = 0; layer < LAYER_COUNT; ++layer) t = walks[layer].live ? laneMin(walks[layer].t, t) : t;
        Int live = t < INFINITY && sum.alpha < OPAQUE_ENOUGH;
#ifdef IN_BRICKS
        live = live && state.walk.waitsAt == INFINITY;
        const Int waits = mustWaitForSpans(THE_LAYERS, rays, walks, live ? t : 0.0f, live);
        state.walk.waitsAt = waits ? t : state.walk.waitsAt;
        live = live && !waits;
#endif
        if (!ANY(live)) break;
        t = live ? t : 0.0f;

        Mixture mixtures[spanLength];
        for (int k = 0; k < spanLength; ++k) mixtures[k] = emptyMixture();
        for (int layer = 0; layer < LAYER_COUNT; ++layer) {
            const Walk here = {t, live && walks[layer].live && walks[layer].t == t};
            if (!ANY(here.live)) continue;
            mixSpan(THE_LAYERS, layer, lightVolumes, &rays[layer], &here, 1.0f - sum.alpha, mixtures);
            OPEN_LAYER(layer);
            advance(&walks[layer], &rays[layer], here.live ? (Float)spanLength : 0.0f);
            findSpan(p, distanceMap, &rays[layer], here.live, &walks[layer]);
        }
        for (int k = 0; k < spanLength; ++k) sum = over(sum, sumOfMixture(&mixtures[k], t + (k + 0.5f)));
    }
    state.accumulated = sum;
    storePacket(p, &rays[0], toppedUp(sum), storeRayState(THE_SUSPENDED, &state), colours, depths);
}
