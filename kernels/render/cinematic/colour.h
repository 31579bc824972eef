// Between light and the colours of a screen.
#pragma once

#include "render/elementary.h"

INLINE Float brightnessOf(Vec light) {
    return dotted(light, vec(0.2126f, 0.7152f, 0.0722f));
}

// Taylor's cubic for sRGB's curve, good to 0.002.
INLINE Float lightOfShade(Float shade) {
    return shade * (0.012523f + shade * (0.682171f + shade * 0.305306f));
}

INLINE Vec lightOfColour(Vec colour) {
    return vec(lightOfShade(colour.x), lightOfShade(colour.y), lightOfShade(colour.z));
}

// Like film, it has a toe that deepens shadows, and a shoulder that takes bright colours gently to white. The toe is
// the same for all three parts, or shadows would be garish.
INLINE Vec filmicOf(Vec light) {
    light = scaled(light, rootOf(rootOf(largestOf(light))));
    const Vec squares = filtered(light, light);
    const float knee = 0.6f;
    return filtered(light,
                    vec(inverseRoot(squares.x + knee), inverseRoot(squares.y + knee), inverseRoot(squares.z + knee)));
}

INLINE Float shadeOfLight(Float light) {
    light = confined(light, 1e-10f, 1.0f);
    return light < 0.0031308f ? 12.92f * light : 1.055f * decayOver(logarithmOf(light) * (-1 / 2.4f)) - 0.055f;
}

INLINE Vec colourOfLight(Vec light, bool isFilmic) {
    if (isFilmic) light = filmicOf(light);
    return vec(shadeOfLight(light.x), shadeOfLight(light.y), shadeOfLight(light.z));
}
