// The light that surrounds the scene: a sky, which scattered rays find, and distant lights, which are also sampled
// directly. Multiple importance sampling joins the two strategies, with Veach's power heuristic.
#pragma once

#include "render/cinematic/scattering.h"

INLINE Vec skyTowards(const PathSettings* settings, Vec direction) {
    return vecMix(vecOf(settings->ground), vecOf(settings->sky), 0.5f + 0.5f * laneDot(direction, vecOf(settings->up)));
}

// How likely the key light is sampled, by what each would give if nothing stood in its way.
INLINE Float probabilityOfKey(const PathSettings* settings, const Scatterer* scatterer) {
    Float estimates[lightCount];
#pragma unroll
    for (int index = 0; index < lightCount; ++index) {
        const DistantLight source = settings->lights[index];
        const Vec nearest =
            laneNormalise(plusScaled(vecOf(source.direction), scatterer->normal, laneSqrt(source.height)));
        estimates[index] =
            evaluateScattering(scatterer, nearest).pdf * luminanceOf(vecOf(source.radiance)) * source.height;
    }
    return estimates[0] * RECIPROCAL(laneMax(estimates[0] + estimates[1], 1e-20f));
}

// A light's radiance times the heuristic's weight, divided by the pdf of the strategy that found it.
INLINE Vec weightedRadiance(const PathSettings* settings, Float keyProbability, Float scatterPdf, int index,
                            bool isLightSample) {
    const DistantLight source = settings->lights[index];
    const Float lightPdf = (index == 0 ? keyProbability : 1.0f - keyProbability) * (0.5f / PI / source.height);
    const Float weight = (isLightSample ? lightPdf : scatterPdf) *
                         RECIPROCAL(laneMax(lightPdf * lightPdf + scatterPdf * scatterPdf, 1e-20f));
    return scaled(vecOf(source.radiance), weight);
}

// A direction from a collision, and the light that it brings back if nothing occludes it.
typedef struct {
    Vec direction;
    Vec contribution;
} DirectionSample;

INLINE DirectionSample sampleLight(const PathSettings* settings, const Scatterer* scatterer, Float keyProbability,
                                   Sample2D u) {
    const Int isKey = sampleChoice(&u.x, keyProbability);
    const DistantLight key = settings->lights[0], rim = settings->lights[1];
    const Vec direction = aroundAxis(vecSelect(isKey, vecOf(key.direction), vecOf(rim.direction)),
                                     1.0f - u.x * (isKey ? (Float)key.height : rim.height), u.y);
    const Scattering scattering = evaluateScattering(scatterer, direction);
    const Vec light = vecSelect(isKey, weightedRadiance(settings, keyProbability, scattering.pdf, 0, true),
                                weightedRadiance(settings, keyProbability, scattering.pdf, 1, true));
    const DirectionSample sample = {direction, vecMultiply(light, scattering.value)};
    return sample;
}

// `throughputWeight` is set to the share that it brings back of any light that it meets.
INLINE DirectionSample sampleScattering(const PathSettings* settings, const Scatterer* scatterer, Float keyProbability,
                                        Sample2D u, Vec* throughputWeight) {
    const Vec direction = scatteredDirection(scatterer, u);
    const Scattering scattering = evaluateScattering(scatterer, direction);
    *throughputWeight = scaled(scattering.value, RECIPROCAL(laneMax(scattering.pdf, 1e-20f)));
    DirectionSample sample = {direction, vecMultiply(skyTowards(settings, direction), *throughputWeight)};
#pragma unroll
    for (int index = 0; index < lightCount; ++index) {
        const DistantLight source = settings->lights[index];
        const Vec light = weightedRadiance(settings, keyProbability, scattering.pdf, index, false);
        sample.contribution = plusScaled(sample.contribution, vecMultiply(light, scattering.value),
                                         oneIf(laneDot(direction, vecOf(source.direction)) > 1.0f - source.height));
    }
    return sample;
}
