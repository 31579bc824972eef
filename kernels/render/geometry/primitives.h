// Where a packet of rays meets one triangle or capsule. The rays are in the shape's space, with directions of length 1.
#pragma once

#include "render/elementary.h"
#include "render/ray.h"

INLINE Vec vecOfVertex(float4 vertex) {
    return vec(vertex.x, vertex.y, vertex.z);
}

INLINE Vec vecBetween(Vec from, Vec to) {
    return vec(to.x - from.x, to.y - from.y, to.z - from.z);
}

INLINE Vec laneCross(Vec a, Vec b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

typedef struct {
    Float t, second, third; // the weights of those corners
} TriangleCrossing;

// Möller and Trumbore (1997), from a point of the ray near the triangle, since that may be tiny beside its distance.
INLINE TriangleCrossing crossingOfPlane(WorldRay ray, Vec first, Vec second, Vec third) {
    const Vec toSecond = vecBetween(first, second), toThird = vecBetween(first, third),
              normal = laneCross(toSecond, toThird), far = vecBetween(first, ray.origin);
    const Float nearby = -laneDot(far, ray.direction), rate = 1.0f / laneDot(normal, ray.direction);
    const Vec aside = plusScaled(far, ray.direction, nearby), across = laneCross(ray.direction, aside);
    return (TriangleCrossing){nearby - laneDot(normal, aside) * rate, laneDot(toThird, across) * rate,
                              -laneDot(toSecond, across) * rate};
}

// Infinity if it misses. Neighbours overlap a little, so that no ray slips between them.
INLINE Float hitOfTriangle(WorldRay ray, Vec first, Vec second, Vec third) {
    const float overlap = 3e-4f;
    const TriangleCrossing at = crossingOfPlane(ray, first, second, third);
    return at.second >= -overlap && at.third >= -overlap && at.second + at.third <= 1 + overlap ? at.t : INFINITY;
}

// From 0 at its start to 1 at its end.
INLINE Float placeOnSegment(Vec point, Vec start, Vec axis) {
    return laneSaturate(laneDot(vecBetween(start, point), axis) * RECIPROCAL(laneMax(laneDot(axis, axis), 1e-36f)));
}

// Where the ray enters all that lies within a radius of a segment, or infinity. The radius is that of the place which
// the ray passes nearest, which stands in for a cone.
INLINE Float hitOfCapsule(WorldRay ray, Vec start, Vec end, float startRadius, float endRadius) {
    const Vec axis = vecBetween(start, end), far = vecBetween(start, ray.origin);
    const Float nearby = -laneDot(far, ray.direction), depth = laneDot(axis, ray.direction);
    // Seen along the ray, the segment is `across`, and the ray is the point `aside`.
    const Vec aside = plusScaled(far, ray.direction, nearby), across = plusScaled(axis, ray.direction, -depth);
    const Float width = laneMax(laneDot(across, across), 1e-8f * depth * depth + 1e-36f),
                nearest = laneDot(aside, across) * RECIPROCAL(width), passed = laneSaturate(nearest);
    const Float radius = laneMix(startRadius, endRadius, passed);
    const Vec miss = plusScaled(aside, across, -passed);
    const Int hits = laneDot(miss, miss) < radius * radius;
    if (!ANY(hits)) return INFINITY;

    // Of the balls along the segment, this one is met first.
    const Vec toLine = plusScaled(aside, across, -nearest);
    const Float room = laneMax(radius * radius - laneDot(toLine, toLine), 0.0f);
    const Float place =
        laneSaturate(nearest - depth * laneSqrt(room * RECIPROCAL(width + depth * depth)) * laneRsqrt(width));
    const Vec toCentre = plusScaled(aside, across, -place);
    const Float inside = laneSqrt(laneMax(radius * radius - laneDot(toCentre, toCentre), 0.0f));
    return hits ? nearby + place * depth - inside : INFINITY;
}

INLINE Int isInCapsule(Vec point, Vec start, Vec end, float startRadius, float endRadius, Float leastRadius) {
    const Vec axis = vecBetween(start, end);
    const Float place = placeOnSegment(point, start, axis),
                radius = laneMax(laneMix(startRadius, endRadius, place), leastRadius);
    const Vec away = plusScaled(vecBetween(start, point), axis, -place);
    return laneDot(away, away) < radius * radius;
}
