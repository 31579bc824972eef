// Composites several layers at once, so that each hides what lies behind it in all the others. Each has its own grid,
// and leaps over its own empty space.

#include "render/layer_set.h"
#include "render/mixture.h"
#include "render/trips.h"

// Adds one layer's span to the mixtures. A sample keeps the light of the one before it until they matter together.
INLINE void mixSpan(LAYERS, int layer, Voxels shade, const Ray* ray, const Walk* walk, Float unhidden,
                    Mixture* mixtures) {
    OPEN_LAYER(layer);
    const Span span = spanOf(p, voxels, table, ray, walk);

    Material face = {nothing(), 0.0f};
    if (p->coverOpacity > 0.0f && ANY(walk->live && ray->startsOnCut && walk->t <= ray->enter))
        face = litCutFace(p, shade, ray, cutFaceOf(p, voxels, table, palette, ray));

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
            const Light fresh = lightAt(p, voxels, table, shade, ray, t);
            light.diffuse = needsLight ? fresh.diffuse : light.diffuse;
            light.specular = needsLight ? fresh.specular : light.specular;
            sinceLit = needsLight ? 0.0f : sinceLit;
        }
        const Vec own = ownColourAt(THE_LAYERS, layer, pointAt(ray, t), span.at[k].colour);
        const Float share = cover / greater(cover + opacity, 1e-20f);
        mixIn(&mixtures[k], plusScaled(scaled(lit(own, 1.0f, light), 1.0f - share), face.colour, share),
              cover + opacity);
    }
}

#ifdef IN_BRICKS
// For the bricks of all layers that have a span at `t`.
INLINE Int mustWaitForSpans(LAYERS, const Ray* rays, const Walk* walks, Float t, Int ask) {
    Int waits = 0;
    // A ray that waits for one layer must keep its bricks in the others.
    for (int wish = brickIsUsed; wish <= brickIsNeeded && ANY(ask); ++wish, ask = waits) {
        for (int layer = 0; layer < LAYER_COUNT; ++layer) {
            const Int isHere = ask && walks[layer].live && walks[layer].t == t;
            if (!ANY(isHere)) continue;
            OPEN_LAYER(layer);
            const Int lacks = wishInLayer(THE_LAYERS, layer, bricksOfSpan(p, &rays[layer], t), wish, isHere);
            waits = waits || lacks;
        }
    }
    return waits;
}
#endif

kernel void raycastLayers(LAYER_ARGUMENTS, Voxels shade, global int2* restrict colours,
                          global int* restrict depths HALT_ARGUMENTS) {
    TAKE_LAYERS;
    if (!hasPixels(&p->region) || isOver(THE_HALT)) return;
    const Ray anywhere = {.leave = 1.0f};
    Trip trip = tripFrom(THE_HALT, startWalk(&anywhere));
    Ray rays[MOST_LAYERS];
    Walk walks[MOST_LAYERS];
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        rays[layer] = packetRay(p);
        walks[layer] = startWalk(&rays[layer]);
        walks[layer].live = walks[layer].live && trip.isToDo;
        advance(&walks[layer], &rays[layer], greater(trip.walk.t - walks[layer].t, 0.0f));
        findSpan(p, clearance, &rays[layer], -1, &walks[layer]);
    }

    Sum sum = trip.kept;
    for (;;) {
        Float t = INFINITY;
        for (int layer = 0; layer < LAYER_COUNT; ++layer) t = walks[layer].live ? lesser(walks[layer].t, t) : t;
        Int live = t < INFINITY && sum.alpha < OPAQUE_ENOUGH;
#ifdef IN_BRICKS
        live = live && trip.walk.waitsAt == INFINITY;
        const Int waits = mustWaitForSpans(THE_LAYERS, rays, walks, live ? t : 0.0f, live);
        trip.walk.waitsAt = waits ? t : trip.walk.waitsAt;
        live = live && !waits;
#endif
        if (!ANY(live)) break;
        t = live ? t : 0.0f;

        Mixture mixtures[spanLength];
        for (int k = 0; k < spanLength; ++k) mixtures[k] = emptyMixture();
        for (int layer = 0; layer < LAYER_COUNT; ++layer) {
            const Walk here = {t, live && walks[layer].live && walks[layer].t == t};
            if (!ANY(here.live)) continue;
            mixSpan(THE_LAYERS, layer, shade, &rays[layer], &here, 1.0f - sum.alpha, mixtures);
            OPEN_LAYER(layer);
            advance(&walks[layer], &rays[layer], here.live ? (Float)spanLength : 0.0f);
            findSpan(p, clearance, &rays[layer], here.live, &walks[layer]);
        }
        for (int k = 0; k < spanLength; ++k) sum = over(sum, sumOfMixture(&mixtures[k], t + (k + 0.5f)));
    }
    trip.kept = sum;
    storePacket(p, &rays[0], toppedUp(sum), endTrip(THE_HALT, &trip), colours, depths);
}
