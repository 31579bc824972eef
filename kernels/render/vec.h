// A point, direction or colour for each lane.
#pragma once

#include "lanes.h"
#include "render/parameters.h"

typedef struct {
    Float x, y, z;
} Vec;

INLINE Vec vec(Float x, Float y, Float z) {
    const Vec result = {x, y, z};
    return result;
}

INLINE Vec vecZero(void) {
    return vec(0.0f, 0.0f, 0.0f);
}

INLINE Vec vecOf(Triple same) {
    return vec(same.x, same.y, same.z);
}

INLINE Vec scaled(Vec v, Float factor) {
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

INLINE Vec plusScaled(Vec base, Vec v, Float factor) {
    return vec(base.x + v.x * factor, base.y + v.y * factor, base.z + v.z * factor);
}

INLINE Vec vecMultiply(Vec light, Vec colour) {
    return vec(light.x * colour.x, light.y * colour.y, light.z * colour.z);
}

INLINE Vec vecMix(Vec from, Vec to, Float fraction) {
    return plusScaled(from, plusScaled(to, from, -1.0f), fraction);
}

INLINE Vec vecSelect(Int mask, Vec ifSet, Vec otherwise) {
    return vec(mask ? ifSet.x : otherwise.x, mask ? ifSet.y : otherwise.y, mask ? ifSet.z : otherwise.z);
}

INLINE Float maxComponent(Vec v) {
    return laneMax(laneMax(v.x, v.y), v.z);
}

INLINE Float laneDot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec mapDirection(Linear m, Vec v) {
    return plusScaled(plusScaled(scaled(vecOf(m.x), v.x), vecOf(m.y), v.y), vecOf(m.z), v.z);
}

INLINE Vec mapPoint(Affine m, Vec point) {
    return plusScaled(vecOf(m.origin), mapDirection(m.axes, point), 1.0f);
}
