// What a collision does to light. It is a mixture of three lobes: a matte surface, a white sheen on that surface, and
// a cloud that scatters evenly. Each lobe is a density over directions, so white matter loses no light.
#pragma once

#include "render/cinematic/colour.h"
#include "render/cinematic/medium.h"
#include "render/cinematic/sequence.h"

// Of the Henyey-Greenstein lobe about the mirror direction. Its long tail is like that of GGX.
#define SHEEN_FOCUS 0.85f

typedef struct {
    Vec albedo;
    Vec normal, mirror;
    Float matte, sheen, cloud; // their sum is 1
} Scatterer;

// `normal` is in world space.
INLINE Scatterer scattererOf(Vec colour, Vec normal, Vec incoming, Float gloss) {
    Scatterer scatterer;
    const Float surface = lesser(1.05f * dotted(normal, normal), 1.0f);
    scatterer.albedo = lightOfColour(colour);
    scatterer.normal = normalised(normal);
    const Float cosine = -dotted(scatterer.normal, incoming), slant = saturated(1.0f - cosine);
    scatterer.mirror = plusScaled(incoming, scatterer.normal, 2.0f * cosine);

    // Schlick's approximation, held down at grazing angles as on a rough surface.
    const Float reflected = gloss * (0.1f + 0.6f * slant * slant * slant * slant * slant);
    scatterer.sheen = surface * reflected;
    scatterer.matte = surface - scatterer.sheen;
    scatterer.cloud = 1.0f - surface;
    return scatterer;
}

// For each unit of solid angle about a direction: the light that is passed on from there, and the chance to go there.
typedef struct {
    Vec passed;
    Float chance;
} Response;

INLINE Response responseTo(const Scatterer* scatterer, Vec direction) {
    const float g = SHEEN_FOCUS;
    const Float nearness = inverseRoot(1 + g * g - 2 * g * dotted(direction, scatterer->mirror));
    const Float white = scatterer->sheen * ((1 - g * g) / (4 * PI)) * nearness * nearness * nearness;
    const Float coloured = scatterer->matte * greater(dotted(direction, scatterer->normal), 0.0f) * (1 / PI) +
                           scatterer->cloud * (0.25f / PI);
    const Response response = {plusScaled(vec(white, white, white), scatterer->albedo, coloured), white + coloured};
    return response;
}

// The direction at that cosine from a unit axis. The frame is that of Duff and others (2017).
INLINE Vec aroundAxis(Vec axis, Float cosine, Float turn) {
    const Float sign = axis.z < 0.0f ? (Float)-1.0f : 1.0f, a = -RECIPROCAL(sign + axis.z), b = axis.x * axis.y * a;
    const Vec right = vec(1.0f + sign * axis.x * axis.x * a, sign * b, -sign * axis.x);
    const Vec up = vec(b, sign + axis.y * axis.y * a, -axis.y);
    const Vec across = scaled(onCircle(turn), rootOf(1.0f - cosine * cosine));
    return normalised(plusScaled(plusScaled(scaled(axis, cosine), right, across.x), up, across.y));
}

INLINE Vec scatteredDirection(const Scatterer* scatterer, Draw draw) {
    const float g = SHEEN_FOCUS;
    const Int isMatte = takeChance(&draw.x, scatterer->matte);
    Float rest = draw.x;
    const Int isSheen =
        !isMatte && takeChance(&rest, scatterer->sheen * RECIPROCAL(greater(1.0f - scatterer->matte, 1e-20f)));
    const Float part = (1 - g * g) * RECIPROCAL(1 - g + 2 * g * rest);
    const Float cosine =
        isMatte ? rootOf(draw.x) : (isSheen ? (1 + g * g - part * part) * (0.5f / g) : 2.0f * rest - 1.0f);
    const Vec axis = chosen(isMatte, scatterer->normal, chosen(isSheen, scatterer->mirror, vec(0.0f, 0.0f, 1.0f)));
    return aroundAxis(axis, cosine, draw.y);
}
