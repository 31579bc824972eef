// What a collision does to light. It is a mixture of three lobes: a diffuse surface, a white specular reflection from
// that surface, and an isotropic phase function. Each lobe is a density over directions, so a white medium loses no
// light.
#pragma once

#include "render/cinematic/colour.h"
#include "render/cinematic/medium.h"
#include "render/cinematic/sequence.h"

// Of the Henyey-Greenstein lobe about the mirror direction. Its long tail is like that of GGX.
#define SPECULAR_G 0.85f

typedef struct {
    Vec albedo;
    Vec normal, mirror;
    Float diffuse, specular, isotropic; // their sum is 1
} Scatterer;

// `normal` is in world space.
INLINE Scatterer scattererOf(Vec colour, Vec normal, Vec incoming, Float gloss) {
    Scatterer scatterer;
    const Float surface = laneMin(1.05f * laneDot(normal, normal), 1.0f);
    scatterer.albedo = linearFromSrgb(colour);
    scatterer.normal = laneNormalise(normal);
    const Float cosine = -laneDot(scatterer.normal, incoming), slant = laneSaturate(1.0f - cosine);
    scatterer.mirror = plusScaled(incoming, scatterer.normal, 2.0f * cosine);

    // Schlick's approximation, held down at grazing angles as on a rough surface.
    const Float reflected = gloss * (0.1f + 0.6f * slant * slant * slant * slant * slant);
    scatterer.specular = surface * reflected;
    scatterer.diffuse = surface - scatterer.specular;
    scatterer.isotropic = 1.0f - surface;
    return scatterer;
}

// For each unit of solid angle about a direction: the light that is passed on from there, and the pdf of going there.
typedef struct {
    Vec value;
    Float pdf;
} Scattering;

INLINE Scattering evaluateScattering(const Scatterer* scatterer, Vec direction) {
    const float g = SPECULAR_G;
    const Float nearness = laneRsqrt(1 + g * g - 2 * g * laneDot(direction, scatterer->mirror));
    const Float white = scatterer->specular * ((1 - g * g) / (4 * PI)) * nearness * nearness * nearness;
    const Float coloured = scatterer->diffuse * laneMax(laneDot(direction, scatterer->normal), 0.0f) * (1 / PI) +
                           scatterer->isotropic * (0.25f / PI);
    const Scattering scattering = {plusScaled(vec(white, white, white), scatterer->albedo, coloured), white + coloured};
    return scattering;
}

// The direction at that cosine from a unit axis. The frame is that of Duff and others (2017).
INLINE Vec aroundAxis(Vec axis, Float cosine, Float turn) {
    const Float sign = axis.z < 0.0f ? (Float)-1.0f : 1.0f, a = -RECIPROCAL(sign + axis.z), b = axis.x * axis.y * a;
    const Vec right = vec(1.0f + sign * axis.x * axis.x * a, sign * b, -sign * axis.x);
    const Vec up = vec(b, sign + axis.y * axis.y * a, -axis.y);
    const Vec across = scaled(onCircle(turn), laneSqrt(1.0f - cosine * cosine));
    return laneNormalise(plusScaled(plusScaled(scaled(axis, cosine), right, across.x), up, across.y));
}

INLINE Vec scatteredDirection(const Scatterer* scatterer, Sample2D u) {
    const float g = SPECULAR_G;
    const Int isDiffuse = sampleChoice(&u.x, scatterer->diffuse);
    Float rest = u.x;
    const Int isSpecular =
        !isDiffuse && sampleChoice(&rest, scatterer->specular * RECIPROCAL(laneMax(1.0f - scatterer->diffuse, 1e-20f)));
    const Float part = (1 - g * g) * RECIPROCAL(1 - g + 2 * g * rest);
    const Float cosine =
        isDiffuse ? laneSqrt(u.x) : (isSpecular ? (1 + g * g - part * part) * (0.5f / g) : 2.0f * rest - 1.0f);
    const Vec axis =
        vecSelect(isDiffuse, scatterer->normal, vecSelect(isSpecular, scatterer->mirror, vec(0.0f, 0.0f, 1.0f)));
    return aroundAxis(axis, cosine, u.y);
}
