// The light that surrounds the scene: a sky, which scattered rays find, and lamps, which are also aimed at. The two
// ways of finding a lamp are weighted by Veach's power heuristic.
#pragma once

#include "render/cinematic/scattering.h"

INLINE Vec skyTowards(const Studio* studio, Vec direction) {
    return blended(vecOf(studio->ground), vecOf(studio->sky), 0.5f + 0.5f * dotted(direction, vecOf(studio->up)));
}

// How likely the first lamp is aimed at, by what each would give if nothing stood in its way.
INLINE Float chanceOfKey(const Studio* studio, const Scatterer* scatterer) {
    Float gifts[lampCount];
#pragma unroll
    for (int index = 0; index < lampCount; ++index) {
        const Lamp lamp = studio->lamps[index];
        const Vec nearest = normalised(plusScaled(vecOf(lamp.direction), scatterer->normal, rootOf(lamp.height)));
        gifts[index] = responseTo(scatterer, nearest).chance * brightnessOf(vecOf(lamp.radiance)) * lamp.height;
    }
    return gifts[0] * RECIPROCAL(greater(gifts[0] + gifts[1], 1e-20f));
}

// A lamp's radiance times the heuristic's weight, divided by the chance of the way that was taken to it.
INLINE Vec weightedLampLight(const Studio* studio, Float keyChance, Float scatterChance, int index, bool isAimed) {
    const Lamp lamp = studio->lamps[index];
    const Float aimChance = (index == 0 ? keyChance : 1.0f - keyChance) * (0.5f / PI / lamp.height);
    const Float weight = (isAimed ? aimChance : scatterChance) *
                         RECIPROCAL(greater(aimChance * aimChance + scatterChance * scatterChance, 1e-20f));
    return scaled(vecOf(lamp.radiance), weight);
}

// A way on from a collision, and the light that it brings back if nothing is in it.
typedef struct {
    Vec direction;
    Vec prize;
} Way;

INLINE Way wayToLamp(const Studio* studio, const Scatterer* scatterer, Float keyChance, Draw draw) {
    const Int isKey = takeChance(&draw.x, keyChance);
    const Lamp key = studio->lamps[0], rim = studio->lamps[1];
    const Vec direction = aroundAxis(chosen(isKey, vecOf(key.direction), vecOf(rim.direction)),
                                     1.0f - draw.x * (isKey ? (Float)key.height : rim.height), draw.y);
    const Response response = responseTo(scatterer, direction);
    const Vec light = chosen(isKey, weightedLampLight(studio, keyChance, response.chance, 0, true),
                             weightedLampLight(studio, keyChance, response.chance, 1, true));
    const Way way = {direction, filtered(light, response.passed)};
    return way;
}

// `passed` is set to the share that it brings back of any light that it meets.
INLINE Way scatteredWay(const Studio* studio, const Scatterer* scatterer, Float keyChance, Draw draw, Vec* passed) {
    const Vec direction = scatteredDirection(scatterer, draw);
    const Response response = responseTo(scatterer, direction);
    *passed = scaled(response.passed, RECIPROCAL(greater(response.chance, 1e-20f)));
    Way way = {direction, filtered(skyTowards(studio, direction), *passed)};
#pragma unroll
    for (int index = 0; index < lampCount; ++index) {
        const Lamp lamp = studio->lamps[index];
        const Vec light = weightedLampLight(studio, keyChance, response.chance, index, false);
        way.prize = plusScaled(way.prize, filtered(light, response.passed),
                               oneIf(dotted(direction, vecOf(lamp.direction)) > 1.0f - lamp.height));
    }
    return way;
}
