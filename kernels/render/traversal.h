// Walking along a ray in spans of a few samples, and leaping over those that cannot show.
#pragma once

#include "render/buffer_sampling.h"
#include "render/ray.h"

typedef struct {
    Float t;      // where the current span begins
    Int live;     // whether the ray goes on
    Float stride; // to where it looks next
#ifdef IN_BRICKS
    Float waitsAt;  // infinity unless it has stopped for a brick
    BrickBox known; // to be there
#endif
} Walk;

INLINE Float wholeSpansIn(Float length) {
    return TO_FLOAT(TO_INT(length * (1.0f / spanLength))) * (float)spanLength;
}

INLINE Walk startWalk(const Ray* ray) {
    Walk walk = {wholeSpansIn(ray->enter), ray->enter < ray->leave};
#ifdef IN_BRICKS
    walk.waitsAt = INFINITY;
    walk.known.first.x = -1;
#endif
    return walk;
}

INLINE void advance(Walk* walk, const Ray* ray, Float steps) {
    walk->t += steps;
    walk->live = walk->live && walk->t < ray->leave;
}

// How much of the stretch of the span's sample `k` lies inside the volume, from 0 to 1.
INLINE Float coverageOf(const Walk* walk, const Ray* ray, int k) {
    const Float from = walk->t + (float)k;
    return laneSaturate(laneMin(from + 1.0f, ray->leave) - laneMax(from, ray->enter));
}

// Where the span's sample `k` lies, or the nearest point that is on the ray.
INLINE Float clampedSample(const Walk* walk, const Ray* ray, int k) {
    return laneClamp(walk->t + (k + 0.5f), ray->enter, ray->leave);
}

// The block that holds a point, and its byte in a map of blocks.
typedef struct {
    Vec centre;
    Int mark;
} Block;

INLINE Block blockAround(const Grid* grid, DistanceMap map, Vec point) {
    point = scaled(clampedToGrid(grid, point), 1.0f / BLOCK_SIDE(grid));
    const Int x = TO_INT(point.x), y = TO_INT(point.y), z = TO_INT(point.z);
    const Int at = (z * grid->blocks.y + y) * grid->paddedBlocksX + x;
    const Block block = {scaled(vec(TO_FLOAT(x) + 0.5f, TO_FLOAT(y) + 0.5f, TO_FLOAT(z) + 0.5f), BLOCK_SIDE(grid)),
                         GATHER_BYTES(map, at)};
    return block;
}

// How far the rays that `mayLeap` can go, in whole spans, without missing anything.
INLINE Float leapFrom(const Parameters* p, DistanceMap distanceMap, const Ray* ray, Int mayLeap, const Walk* walk) {
    if (!p->skipsEmptySpace) return 0.0f;
    const Block block = blockAround(&p->grid, distanceMap, pointAt(ray, walk->t));
    const Int isClear = walk->live && mayLeap && block.mark > 0;
    if (!ANY(isClear)) return 0.0f;

    // A cube of blocks around this one is empty. The margin covers the rounding of a texture unit's weights.
    const Float reach = (TO_FLOAT(block.mark) - 0.5f) * BLOCK_SIDE(&p->grid) - 0.02f;
    const Vec exits = planeCrossings(ray, block.centre, vec(reach, reach, reach));
    const Float ahead = laneClamp(laneMin(laneMin(exits.x, exits.y), exits.z) - walk->t, 0.0f, 1e6f);
    return isClear ? wholeSpansIn(ahead) : 0.0f;
}

// Leaps on to the next span that may show something. Returns whether any ray is still live.
INLINE bool findSpan(const Parameters* p, DistanceMap distanceMap, const Ray* ray, Int mayLeap, Walk* walk) {
    while (ANY(walk->live)) {
        const Float leap = leapFrom(p, distanceMap, ray, mayLeap, walk);
        if (!ANY(leap > 0.0f)) return true;
        advance(walk, ray, leap);
    }
    return false;
}

#ifdef IN_BRICKS
// All that a span can make a mode sample: the step before it, and near the ray's entry that too.
INLINE BrickBox bricksOfSpan(const Parameters* p, const Ray* ray, Float t) {
    const Float from = t - ray->enter < p->lighting.cutDepth ? ray->enter - 0.5f : t - 1.0f;
    return bricksBetween(&p->grid, pointAt(ray, from), pointAt(ray, laneMin(t + (float)spanLength, ray->leave + 0.5f)));
}
#endif

// On an EPYC, gathers stall on cache misses, so a packet asks early. Its columns share out the steps that lie ahead. In
// bricks, finding the slots would cost all that this saves.
INLINE void prefetchAhead(const Grid* grid, Voxels voxels, const Ray* ray, const Walk* walk) {
#if LANES > 1
    prefetchCell(grid, voxels, pointAt(ray, walk->t + 1.5f * spanLength + TO_FLOAT(LANE_NUMBERS % PACKET_WIDTH)));
#endif
}

// A turn of a mode's loop either leaps or samples a span: this says which, and `strideOn` ends the turn. With a loop of
// leaps inside the turn, a GPU's warp would wait for its longest run of them before each span. A packet does leap until
// no lane can, since a sample costs as much for one lane as for all. Rays whose span lacks a brick are stopped.
INLINE bool isAtSpan(const Parameters* p, Voxels voxels, DistanceMap distanceMap, const Ray* ray, Int mayLeap,
                     Walk* walk) {
    walk->stride = leapFrom(p, distanceMap, ray, mayLeap, walk);
    if (ANY(walk->stride > 0.0f)) return false;
    walk->stride = (float)spanLength;
#ifdef IN_BRICKS
    const BrickBox box = bricksOfSpan(p, ray, walk->t);
    const Int isNew = !isSamePlace(box.first, walk->known.first) || !isSamePlace(box.last, walk->known.last);
    const Int waits = mustWaitFor(&p->grid, voxels, distanceMap, box, walk->live && isNew);
    walk->known = box;
    walk->waitsAt = waits ? walk->t : walk->waitsAt;
    walk->live = walk->live && !waits;
    return ANY(walk->live);
#else
    prefetchAhead(&p->grid, voxels, ray, walk);
    return true;
#endif
}

INLINE void strideOn(Walk* walk, const Ray* ray) {
    advance(walk, ray, walk->stride);
}
