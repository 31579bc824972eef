// Roots, logarithms and the like, to about five digits. PoCL takes a wide vector apart for the standard ones.
#pragma once

#include "render/vec.h"

#define PI 3.14159265f

INLINE Float laneRsqrt(Float x) {
    const Float rough = ROUGH_RSQRT(x);
    return LANES == 1 ? rough : rough * (1.5f - 0.5f * x * rough * rough);
}

// 0 for a negative number.
INLINE Float laneSqrt(Float x) {
    x = laneMax(x, 1e-30f);
    return x * laneRsqrt(x);
}

INLINE Vec laneNormalise(Vec v) {
    return scaled(v, laneRsqrt(laneDot(v, v) + 1e-30f));
}

// Of a positive number.
INLINE Float laneLog(Float x) {
#if LANES == 1
    return native_log(x);
#else
    // The exponent leaves a factor within a root of two from 1, where the series of atanh is short.
    const Int exponent = (FLOAT_AS_BITS(x) - 0x3f3504f3) >> 23;
    const Float factor = BITS_AS_FLOAT(FLOAT_AS_BITS(x) - (exponent << 23));
    const Float s = (factor - 1.0f) / (factor + 1.0f), square = s * s;
    return TO_FLOAT(exponent) * 0.69314718f + s * (2.0f + square * (2.0f / 3 + square * 0.4f));
#endif
}

// e to the power of minus `depth`, which is not negative.
INLINE Float laneExpMinus(Float depth) {
#if LANES == 1
    return native_exp(-depth);
#else
    const Float halvings = laneMin(depth * 1.44269504f, 100.0f);
    const Int whole = TO_INT(halvings + 0.5f);
    const Float x = (TO_FLOAT(whole) - halvings) * 0.69314718f;
    const Float rest = 1.0f + x * (1.0f + x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24 + x * (1.0f / 120)))));
    return BITS_AS_FLOAT(FLOAT_AS_BITS(rest) - (whole << 23));
#endif
}

// The optical depth that has this opacity.
INLINE Float depthOfOpacity(Float opacity) {
    return opacity < 0.01f ? opacity * (1.0f + 0.5f * opacity) : -laneLog(laneMax(1.0f - opacity, 1e-20f));
}

// The point of the unit circle in the xy plane at a fraction of a turn, from the tangent of a quarter of its angle.
INLINE Vec onCircle(Float turn) {
    const Float x = (turn - 0.5f) * (0.5f * PI), square = x * x;
    const Float tangent = x * (15.0f - square) * RECIPROCAL(15.0f - 6.0f * square);
    const Float scale = RECIPROCAL(1.0f + tangent * tangent);
    const Float cosine = (1.0f - tangent * tangent) * scale, sine = 2.0f * tangent * scale;
    return vec(cosine * cosine - sine * sine, 2.0f * sine * cosine, 0.0f);
}
