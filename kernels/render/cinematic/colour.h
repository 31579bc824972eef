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

// The filmic curve is Narkowicz's fit to that of ACES. It deepens shadows, and takes bright colours gently to white.
INLINE Float shadeOfLight(Float light, bool isFilmic) {
    if (isFilmic) {
        light = 0.7f * lesser(light, 100.0f);
        light = light * (2.51f * light + 0.03f) / (light * (2.43f * light + 0.59f) + 0.14f);
    }
    light = confined(light, 1e-10f, 1.0f);
    return light < 0.0031308f ? 12.92f * light : 1.055f * decayOver(logarithmOf(light) * (-1 / 2.4f)) - 0.055f;
}

INLINE Vec colourOfLight(Vec light, bool isFilmic) {
    return vec(shadeOfLight(light.x, isFilmic), shadeOfLight(light.y, isFilmic), shadeOfLight(light.z, isFilmic));
}
