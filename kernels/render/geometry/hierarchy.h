// The first thing that rays meet among all shapes. A packet goes down a hierarchy together, into each box that any of
// its rays meets, so all its loads are of one address.
#pragma once

#include "compute/bvh_node.h"
#include "render/geometry/parameters.h"
#include "render/geometry/primitives.h"

typedef struct {
    global const InstanceList* list;
    global const float4* nodes;    // four to a `BvhNode`
    global const int4* primitives; // three vertices; a capsule's last is negative
    global const float4* vertices; // with their radii
    global const int* normals;     // ten bits an axis
    global const int* colours;
} Shapes;

#define SHAPE_ARGUMENTS                                                                                                \
    global const InstanceList *restrict instanceList, global const float4 *restrict nodes,                             \
        global const int4 *restrict primitives, global const float4 *restrict vertices,                                \
        global const int *restrict normals, global const int *restrict vertexColours
#define THE_SHAPES ((Shapes){instanceList, nodes, primitives, vertices, normals, vertexColours})

typedef struct {
    Float t; // infinity if there is none
    Int instance, primitive;
} Hit;

typedef struct {
    WorldRay ray;
    Float near, far; // a lane whose stretch is empty takes no part
    // If set, each translucent primitive is there by chance, as often as it is opaque.
    bool isStochastic;
    Bits random;
    // If set, a capsule is met where the ray's origin lies in it, and is at least as wide as the stretch is long.
    bool fillsCapsules;
} GeometryQuery;

INLINE WorldRay rayInShape(Affine shapeFromWorld, WorldRay ray, Float* lengthOfStep) {
    const Vec step = mapDirection(shapeFromWorld.axes, ray.direction);
    *lengthOfStep = sqrt(laneDot(step, step));
    return (WorldRay){mapPoint(shapeFromWorld, ray.origin), scaled(step, 1.0f / *lengthOfStep)};
}

typedef struct {
    Vec rate, fromLow, fromHigh; // a slab's face at x is met at x * rate + from
} BoxTest;

// Infinity if it misses.
INLINE Float entryOfBox(const BoxTest* test, float3 low, float3 high, Float near, Float far) {
    const Vec first = plusScaled(test->fromLow, vecMultiply(vec(low.x, low.y, low.z), test->rate), 1.0f),
              second = plusScaled(test->fromHigh, vecMultiply(vec(high.x, high.y, high.z), test->rate), 1.0f);
    near = laneMax(laneMax(laneMin(first.x, second.x), laneMin(first.y, second.y)),
                   laneMax(laneMin(first.z, second.z), near));
    far = laneMin(laneMin(laneMax(first.x, second.x), laneMax(first.y, second.y)),
                  laneMin(laneMax(first.z, second.z), far));
    return near <= far ? near : INFINITY;
}

INLINE Int isThereByChance(Bits random, int primitive, float opacity) {
    random = (random ^ (uint)primitive * 0x9e3779b9u) * 0x85ebca6bu;
    random = (random ^ random >> 15) * 0xc2b2ae35u;
    return random >> 8 < (uint)(opacity * 16777216.0f);
}

// Lowers `far` to the hit, and returns the primitive or -1.
INLINE Int traceInstance(const Shapes* shapes, global const Instance* instance, const GeometryQuery* query, Float near,
                         Float* far) {
    Float lengthOfStep;
    const WorldRay ray = rayInShape(instance->shapeFromWorld, query->ray, &lengthOfStep);
    const Float pen = query->fillsCapsules ? query->far * lengthOfStep : (Float)0.0f;
    const float radius = instance->radius, opacity = instance->opacity;
    const int firstPrimitive = instance->firstPrimitive;
    // The last part covers the rounding of the slabs' faces.
    const Float margin = radius + pen + 1e-6f * (laneAbs(ray.origin.x) + laneAbs(ray.origin.y) + laneAbs(ray.origin.z));
    BoxTest test;
    test.rate = vec(safeReciprocal(ray.direction.x), safeReciprocal(ray.direction.y), safeReciprocal(ray.direction.z));
    test.fromLow = vecMultiply(plusScaled(vec(-margin, -margin, -margin), ray.origin, -1.0f), test.rate);
    test.fromHigh = vecMultiply(plusScaled(vec(margin, margin, margin), ray.origin, -1.0f), test.rate);

    global const float4* nodes = shapes->nodes + 4 * (long)instance->firstNode;
    global const float4* vertices = shapes->vertices + instance->firstVertex;
    const Int startsOnCut = near > query->near;
    near *= lengthOfStep;
    Float nearest = *far * lengthOfStep;
    Int found = -1;
    const int done = INT_MIN;
    int stack[deepestNode + 1], waiting = 0, node = 0;
    stack[waiting++] = done;
    while (node != done) {
        while (node >= 0) {
            global const float4* words = nodes + 4 * (long)node;
            const float4 a = words[0], b = words[1], c = words[2];
            const int2 children = ((global const int2*)words)[6];
            const Float first = entryOfBox(&test, a.xyz, (float3)(b.zw, c.x), near, nearest),
                        second = entryOfBox(&test, (float3)(a.w, b.xy), c.yzw, near, nearest);
            const bool meetsFirst = ANY(first < INFINITY), meetsSecond = ANY(second < INFINITY);
            if (meetsFirst && meetsSecond) {
                const bool isSecondNearer = ANY(second < first && first < INFINITY);
                stack[waiting++] = isSecondNearer ? children.x : children.y;
                node = isSecondNearer ? children.y : children.x;
            } else {
                node = meetsFirst ? children.x : meetsSecond ? children.y : stack[--waiting];
            }
        }
        if (node == done) break;
        const int first = firstPrimitive + (~node >> leafBits), last = first + (~node & ((1 << leafBits) - 1));
#pragma unroll 1
        for (int index = first; index <= last; ++index) {
            const int4 corners = shapes->primitives[index];
            const float4 start = vertices[corners.x], end = vertices[corners.y];
            Float t;
            if (corners.z >= 0) {
                t = hitOfTriangle(ray, vecOfVertex(start), vecOfVertex(end), vecOfVertex(vertices[corners.z]));
            } else if (query->fillsCapsules) {
                t = isInCapsule(ray.origin, vecOfVertex(start), vecOfVertex(end), start.w + radius, end.w + radius, pen)
                        ? (Float)0.0f
                        : INFINITY;
            } else {
                t = hitOfCapsule(ray, vecOfVertex(start), vecOfVertex(end), start.w + radius, end.w + radius);
                // It is solid, so a cut gives it a face.
                if (ANY(startsOnCut && t < near))
                    t = startsOnCut && isInCapsule(movedAlong(ray, near).origin, vecOfVertex(start), vecOfVertex(end),
                                                   start.w + radius, end.w + radius, 0.0f)
                            ? near
                            : t;
            }
            Int isNearer = t >= near && t < nearest;
            if (query->isStochastic && opacity < 1)
                isNearer = isNearer && isThereByChance(query->random, index, opacity);
            nearest = isNearer ? t : nearest;
            found = isNearer ? index : found;
        }
        node = stack[--waiting];
    }
    *far = found >= 0 ? nearest / lengthOfStep : *far;
    return found;
}

INLINE Hit firstHitOf(const Shapes* shapes, const GeometryQuery* query) {
    Ray uncut = {.origin = query->ray.origin, .step = query->ray.direction, .enter = query->near, .leave = query->far};
#pragma unroll 1
    for (int index = 0; index < shapes->list->cutCount; ++index) applyCut(shapes->list->cuts[index], &uncut);
    Hit hit = {INFINITY, 0, 0};
#pragma unroll 1
    for (int index = 0; index < shapes->list->count; ++index) {
        global const Instance* instance = shapes->list->instances + index;
        Float far = laneMin(instance->isCut ? uncut.leave : query->far, hit.t);
        const Int primitive = traceInstance(shapes, instance, query, instance->isCut ? uncut.enter : query->near, &far);
        hit = (Hit){primitive >= 0 ? far : hit.t, primitive >= 0 ? index : hit.instance,
                    primitive >= 0 ? primitive : hit.primitive};
    }
    return hit;
}

// So far past a hit that the overlap of its neighbours is not met again.
INLINE Float justPast(Float t) {
    return t + 0.002f + 4e-6f * laneAbs(t);
}
