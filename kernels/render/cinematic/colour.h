// Between light and the colours of a screen.
#pragma once

#include "render/elementary.h"

INLINE Float luminanceOf(Vec light) {
    return laneDot(light, vec(0.2126f, 0.7152f, 0.0722f));
}

// Taylor's cubic for sRGB's curve, good to 0.002.
INLINE Float decodeSrgb(Float lightVolumes) {
    return lightVolumes * (0.012523f + lightVolumes * (0.682171f + lightVolumes * 0.305306f));
}

INLINE Vec linearFromSrgb(Vec colour) {
    return vec(decodeSrgb(colour.x), decodeSrgb(colour.y), decodeSrgb(colour.z));
}

// Like film, it has a toe that deepens shadows, and a shoulder that takes bright colours gently to white. The toe is
// the same for all three parts, or shadows would be garish.
INLINE Vec filmicOf(Vec light) {
    light = scaled(light, laneSqrt(laneSqrt(maxComponent(light))));
    const Vec squares = vecMultiply(light, light);
    const float knee = 0.6f;
    return vecMultiply(light,
                       vec(laneRsqrt(squares.x + knee), laneRsqrt(squares.y + knee), laneRsqrt(squares.z + knee)));
}

INLINE Float encodeSrgb(Float light) {
    light = laneClamp(light, 1e-10f, 1.0f);
    return light < 0.0031308f ? 12.92f * light : 1.055f * laneExpMinus(laneLog(light) * (-1 / 2.4f)) - 0.055f;
}

INLINE Vec toneMapped(Vec light, bool isFilmic) {
    if (isFilmic) light = filmicOf(light);
    return vec(encodeSrgb(light.x), encodeSrgb(light.y), encodeSrgb(light.z));
}
