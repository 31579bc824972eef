// Walking along a ray in spans of a few samples, and leaping over those that cannot show.
#pragma once

#include "render/buffer_sampling.h"
#include "render/ray.h"

// How far a ray has come in one grid.
typedef struct {
    Float stop;   // the first place that is neither sampled nor known to be clear; infinity past the ray's end
    Int isInside; // of something that shows, so that the map would most likely have nothing to tell
} Cursor;

typedef struct {
    Float t;      // where the current span begins
    Int live;     // whether the ray goes on
    float stride; // to the next turn's span
    Cursor cursor;
#ifdef IN_BRICKS
    Float waitsAt;  // infinity unless it has stopped for a brick
    BrickBox known; // to be there
#endif
} Walk;

INLINE Float wholeSpansIn(Float length) {
    return TO_FLOAT(TO_INT(length * (1.0f / spanLength))) * (float)spanLength;
}

// The next place after `t` at which a mode may sample: the middle of a step, or an end of the ray.
INLINE Float stopAfter(const Ray* ray, Float t) {
    const Float middle = TO_FLOAT(TO_INT(t + 0.5f)) + 0.5f;
    return t < ray->enter ? ray->enter : t < ray->leave ? laneMin(middle, ray->leave) : INFINITY;
}

INLINE Cursor cursorFrom(const Ray* ray, Float t) {
    const Float first = laneMin(TO_FLOAT(TO_INT(ray->enter)) + 0.5f, ray->enter);
    return (Cursor){ray->enter < ray->leave ? (t > ray->enter ? stopAfter(ray, t) : first) : INFINITY, 0};
}

INLINE Walk startWalk(const Ray* ray, Float from) {
    Walk walk = {0.0f, ray->enter < ray->leave, 0.0f, cursorFrom(ray, from)};
#ifdef IN_BRICKS
    // A ray that began with its neighbours would ask for all bricks from there to its own entry.
    walk.t = laneMax(wholeSpansIn(ray->enter), from);
    walk.waitsAt = INFINITY;
    walk.known.first.x = -1;
#endif
    return walk;
}

INLINE void strideOn(Walk* walk) {
    walk->t += walk->stride;
}

// How much of the stretch of the span's sample `k` lies inside the volume, from 0 to 1.
INLINE Float coverageOf(const Walk* walk, const Ray* ray, int k) {
    const Float from = walk->t + (float)k;
    return laneSaturate(laneMin(from + 1.0f, ray->leave) - laneMax(from, ray->enter));
}

// Where the span's sample `k` lies, or the nearest point that is on the ray.
INLINE Float clampedSample(const Walk* walk, const Ray* ray, int k) {
    const Float first = laneMax(wholeSpansIn(ray->enter) + 0.5f, ray->enter); // a packet may begin before this ray does
    return laneClamp(walk->t + (k + 0.5f), first, ray->leave);
}

// The block that holds a point, and its place in a map of blocks.
typedef struct {
    Vec centre;
    Int at;
} Block;

INLINE Block blockAround(const Grid* grid, Vec point) {
    point = scaled(clampedToGrid(grid, point), 1.0f / BLOCK_SIDE(grid));
    const Int x = TO_INT(point.x), y = TO_INT(point.y), z = TO_INT(point.z);
    return (Block){scaled(vec(TO_FLOAT(x) + 0.5f, TO_FLOAT(y) + 0.5f, TO_FLOAT(z) + 0.5f), BLOCK_SIDE(grid)),
                   (z * grid->blocks.y + y) * grid->paddedBlocksX + x};
}

// Moves each stop that lies in a clear block past all that is clear around it, and returns which have moved. Marks from
// 1 to `lastClearMark` are clear. Up to `maxBlockDistance` they are distances; the others say nothing of neighbours.
INLINE Int leap(const Grid* grid, DistanceMap map, const Ray* ray, Int lastClearMark, Float* stop) {
    const Block block = blockAround(grid, pointAt(ray, *stop));
    const Int mark = GATHER_BYTES(map, block.at), isClear = mark > 0 && mark <= lastClearMark && *stop < INFINITY;

    // The margin covers the rounding of a texture unit's weights.
    const Float distance = mark > (int)maxBlockDistance ? 1.0f : TO_FLOAT(mark);
    const Float reach = (distance - 0.5f) * BLOCK_SIDE(grid) - 0.02f;
    const Vec exits = planeCrossings(ray, block.centre, vec(reach, reach, reach));
    const Float exit = laneClamp(laneMin(laneMin(exits.x, exits.y), exits.z), *stop, 1e6f);
    *stop = isClear ? stopAfter(ray, exit) : *stop;
    return isClear;
}

INLINE Int isInSpan(const Walk* walk, Float stop) {
    return walk->live && stop < walk->t + (float)spanLength;
}

// Leaps until the current span is known to be clear, or one lane is known to need it.
INLINE void seek(const Parameters* p, DistanceMap map, const Ray* ray, Int lastClearMark, const Walk* walk,
                 Cursor* cursor) {
    if (!p->skipsEmptySpace || anyAbreast(cursor->isInside)) return;
    for (Int isHere = isInSpan(walk, cursor->stop); anyAbreast(isHere); isHere = isInSpan(walk, cursor->stop))
        if (anyAbreast(!leap(&p->grid, map, ray, lastClearMark, &cursor->stop) && isHere)) return;
}

// Returns whether any ray has its next stop in the current span. If not, the stride takes all towards the first span
// that has one, provided that is at least `shortestLeap` spans ahead.
INLINE bool reachesStop(Walk* walk, Float stop, int shortestLeap) {
    walk->live = walk->live && stop < INFINITY;
    walk->stride = spanLength;
    if (anyAbreast(isInSpan(walk, stop))) return true;
    const int spans = (int)leastAbreast(walk->live ? (stop - walk->t) * (1.0f / spanLength) : 1e5f);
    if (spans >= shortestLeap) walk->stride = spans * spanLength;
    return false;
}

INLINE void passSpan(const Ray* ray, const Walk* walk, Cursor* cursor) {
    cursor->stop = isInSpan(walk, cursor->stop) ? stopAfter(ray, walk->t + (float)spanLength) : cursor->stop;
    cursor->isInside = 0;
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
#if LANES > 1 && !defined(IN_BRICKS)
    prefetchCell(grid, voxels, pointAt(ray, walk->t + 2.0f * spanLength + TO_FLOAT(LANE_NUMBERS % PACKET_WIDTH)));
#endif
}

// A turn of a mode's loop either leaps or samples a span: this says which, and `strideOn` ends the turn. Rays whose
// span lacks a brick are stopped.
INLINE bool isAtSpan(const Parameters* p, Voxels voxels, DistanceMap map, const Ray* ray, Int lastClearMark,
                     Walk* walk) {
    seek(p, map, ray, lastClearMark, walk, &walk->cursor);
    if (!reachesStop(walk, walk->cursor.stop, 1)) return false;
    const Int isHere = isInSpan(walk, walk->cursor.stop);
    passSpan(ray, walk, &walk->cursor);
    if (!ANY(isHere)) return false;
#ifdef IN_BRICKS
    const BrickBox box = bricksOfSpan(p, ray, walk->t);
    const Int isNew = !isSamePlace(box.first, walk->known.first) || !isSamePlace(box.last, walk->known.last);
    const Int waits = mustWaitFor(&p->grid, voxels, map, box, walk->live && isNew);
    walk->known = box;
    walk->waitsAt = waits ? walk->t : walk->waitsAt;
    walk->live = walk->live && !waits;
    return ANY(walk->live);
#else
    prefetchAhead(&p->grid, voxels, ray, walk);
    return true;
#endif
}
