// The colour and the normal where rays have met geometry.
#pragma once

#include "render/geometry/hierarchy.h"

typedef struct {
    Vec colour;
    Float opacity; // 0 where nothing was met
    Vec normal;    // in world space, and facing the ray
} Surface;

// Of any length that a shape's unit may give it.
INLINE Vec unitVectorAlong(Vec v) {
    return laneNormalise(scaled(v, RECIPROCAL(laneAbs(v.x) + laneAbs(v.y) + laneAbs(v.z) + 1e-30f)));
}

INLINE Vec positionOfVertex(const Shapes* shapes, Int vertex) {
    global const float* numbers = (global const float*)shapes->vertices;
    return vec(BITS_AS_FLOAT(GATHER_WORDS(numbers, 4 * vertex)), BITS_AS_FLOAT(GATHER_WORDS(numbers + 1, 4 * vertex)),
               BITS_AS_FLOAT(GATHER_WORDS(numbers + 2, 4 * vertex)));
}

INLINE Vec colourOfVertex(const Shapes* shapes, Int vertex) {
    const Int bytes = GATHER_WORDS(shapes->colours, vertex);
    return scaled(vec(TO_FLOAT(bytes & 255), TO_FLOAT(bytes >> 8 & 255), TO_FLOAT(bytes >> 16 & 255)), 1.0f / 255);
}

// At a crease, such as a machined part's edge, the vertex's normal belongs to neither side.
INLINE Vec normalAtCorner(const Shapes* shapes, Int vertex, Vec ofFace) {
    const Int bits = GATHER_WORDS(shapes->normals, vertex);
    const Vec normal = scaled(
        vec(TO_FLOAT((bits & 1023) - 512), TO_FLOAT((bits >> 10 & 1023) - 512), TO_FLOAT((bits >> 20 & 1023) - 512)),
        1.0f / 511);
    return vecSelect(laneDot(normal, ofFace) > 0.75f, normal, ofFace);
}

INLINE void addSurfaceOfInstance(const Shapes* shapes, global const Instance* instance, WorldRay worldRay, Hit hit,
                                 Int isMet, Surface* surface) {
    const Int primitive = 4 * (isMet ? hit.primitive : instance->firstPrimitive);
    global const int* words = (global const int*)shapes->primitives;
    const Int third = GATHER_WORDS(words + 2, primitive), isTriangle = third >= 0;
    const Int corners[3] = {instance->firstVertex + GATHER_WORDS(words, primitive),
                            instance->firstVertex + GATHER_WORDS(words + 1, primitive),
                            instance->firstVertex + (isTriangle ? third : 0)};
    const Vec start = positionOfVertex(shapes, corners[0]), end = positionOfVertex(shapes, corners[1]),
              axis = vecBetween(start, end);
    const Affine shapeFromWorld = instance->shapeFromWorld;
    const Vec inWorld = movedAlong(worldRay, isMet ? hit.t : 0.0f).origin, point = mapPoint(shapeFromWorld, inWorld);
    Float weights[3] = {0.0f, placeOnSegment(point, start, axis), 0.0f};
    Vec normal = plusScaled(vecBetween(start, point), axis, -weights[1]);
    if (ANY(isMet && isTriangle)) {
        const Vec last = positionOfVertex(shapes, corners[2]),
                  ofFace = unitVectorAlong(laneCross(unitVectorAlong(axis), unitVectorAlong(vecBetween(start, last))));
        const TriangleCrossing at = crossingOfPlane((WorldRay){point, ofFace}, start, end, last);
        weights[1] = isTriangle ? laneSaturate(at.second) : weights[1];
        weights[2] = isTriangle ? laneSaturate(at.third) : 0.0f;
        Vec smooth = vecZero();
#pragma unroll
        for (int corner = 0; corner < 3; ++corner)
            smooth = plusScaled(smooth, normalAtCorner(shapes, corners[corner], ofFace),
                                corner == 0 ? 1.0f - weights[1] - weights[2] : weights[corner]);
        const Int isBehind = laneDot(ofFace, mapDirection(shapeFromWorld.axes, worldRay.direction)) > 0.0f;
        normal = vecSelect(isTriangle, scaled(smooth, isBehind ? (Float)-1.0f : 1.0f), normal);
    }
    weights[0] = 1.0f - weights[1] - weights[2];

    Vec colour = vecOf(instance->colour);
    if (instance->hasColours) {
        colour = vecZero();
#pragma unroll
        for (int corner = 0; corner < 3; ++corner)
            colour = plusScaled(colour, colourOfVertex(shapes, corners[corner]), weights[corner]);
    }
    // Normals are covectors.
    normal = unitVectorAlong(normal);
    const Linear axes = shapeFromWorld.axes;
    normal = vec(laneDot(normal, vecOf(axes.x)), laneDot(normal, vecOf(axes.y)), laneDot(normal, vecOf(axes.z)));
#pragma unroll 1
    for (int index = 0; index < (instance->isCut ? shapes->list->cutCount : 0); ++index) {
        const Cut cut = shapes->list->cuts[index];
        const Int isOnCut = laneAbs(laneDot(vecOf(cut.normal), inWorld) + cut.offset) < justPast(hit.t) - hit.t;
        normal = vecSelect(isOnCut && !isTriangle, scaled(vecOf(cut.normal), -1.0f), normal);
    }
    *surface = (Surface){vecSelect(isMet, colour, surface->colour), isMet ? instance->opacity : surface->opacity,
                         vecSelect(isMet, unitVectorAlong(normal), surface->normal)};
}

INLINE Surface surfaceAt(const Shapes* shapes, WorldRay worldRay, Hit hit) {
    Surface surface = {vecZero(), 0.0f, vecZero()};
#pragma unroll 1
    for (int index = 0; index < shapes->list->count; ++index) {
        const Int isMet = hit.t < INFINITY && hit.instance == index;
        if (ANY(isMet)) addSurfaceOfInstance(shapes, shapes->list->instances + index, worldRay, hit, isMet, &surface);
    }
    return surface;
}

INLINE Vec normalInView(const View* view, Vec normal) {
    const Linear axes = view->worldFromView.axes;
    return vec(laneDot(normal, vecOf(axes.x)), laneDot(normal, vecOf(axes.y)), laneDot(normal, vecOf(axes.z)));
}
