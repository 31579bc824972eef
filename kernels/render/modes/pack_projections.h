// The projections of all layers of a pack at once, with their light added. Each has a component of a float4.
#pragma once

#include "render/layer_set.h"
#include "render/ray_state.h"

#ifdef PACK_COMPONENTS

typedef struct {
    float4 origin, scale;
} PackNormalisation;

INLINE PackNormalisation normalisationOfPack(LAYERS) {
    PackNormalisation pack = {(float4)0, (float4)0};
    FOR_LAYERS(layer) {
        OPEN_LAYER(layer);
        pack.origin = (int4)(0, 1, 2, 3) == layer ? p->normalisation.origin : pack.origin;
        pack.scale = (int4)(0, 1, 2, 3) == layer ? p->normalisation.scale : pack.scale;
    }
    return pack;
}

// The depth is that of the layer which outshines those before it.
INLINE Sum sumOfPack(LAYERS, const Ray* ray, float4 values, float4 depths) {
    Vec light = vecZero();
    float depth = 0;
    FOR_LAYERS(layer) {
        OPEN_LAYER(layer);
        const Vec own = paletteColour(p, palette, componentOf(values, layer + 1));
        if (layer == 0 || own.x + own.y + own.z > light.x + light.y + light.z) depth = componentOf(depths, layer + 1);
        light = plusScaled(light, own, 1.0f);
    }
    return sumOf(light, oneIf(ray->enter < ray->leave), depth);
}

// No block is low in all layers for long, so only the empty ones are skipped.
INLINE Sum traceMaximaOfPack(LAYERS, Voxels lightVolumes, const Ray* ray, RayState* state) {
    const PackNormalisation pack = normalisationOfPack(THE_LAYERS);
    float4 highest = 0, where = 0.5f * (ray->enter + ray->leave);
    OPEN_LAYER(0);
    for (Walk* walk = &state->walk; walk->live; strideOn(walk)) {
        if (!isAtSpan(p, voxels0, distanceMap, ray, maxBlockDistance, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const float t = clampedSample(walk, ray, k);
            const float4 values = (componentsAt(voxels0, pointAt(ray, t)) - pack.origin) * pack.scale;
            where = values > highest ? t : where;
            highest = fmax(values, highest);
            if (k == spanLength - 1) walk->cursor.isInside = any(values > 0);
        }
    }
    return sumOfPack(THE_LAYERS, ray, highest, where);
}

INLINE Sum traceAveragesOfPack(LAYERS, Voxels lightVolumes, const Ray* ray, RayState* state) {
    const PackNormalisation pack = normalisationOfPack(THE_LAYERS);
    float4 total = 0;
    OPEN_LAYER(0);
    for (Walk* walk = &state->walk; walk->live; strideOn(walk)) {
        if (!isAtSpan(p, voxels0, distanceMap, ray, maxBlockDistance, walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const float4 above = componentsAt(voxels0, pointAt(ray, walk->t + (k + 0.5f))) - pack.origin;
            total += above * coverageOf(walk, ray, k);
            if (k == spanLength - 1) walk->cursor.isInside = any(above * pack.scale > 0);
        }
    }
    return sumOfPack(THE_LAYERS, ray, total * pack.scale / (ray->leave - ray->enter), 0.5f * (ray->enter + ray->leave));
}

#endif
