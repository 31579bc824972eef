// A ray's state during one launch. With bricks it may be suspended, and is resumed in the next. Without, every ray is
// fresh and none waits, and compilers drop all of this.
#pragma once

#include "render/pixels.h"
#include "render/traversal.h"

typedef struct {
    Walk walk;
    Int isFresh; // it has not yet looked at where it enters
    Int isToDo;
    Sum accumulated; // whatever its mode has gathered
} RayState;

#ifdef IN_BRICKS

#define IS_FRESH ((Float)-1.0f)
#define IS_DONE ((Float)-2.0f)

// What a packet keeps between launches.
typedef struct {
    Float t; // where it waits, or one of the two marks
    Sum accumulated;
} SuspendedRay;

typedef char suspendedRayHasItsSize[sizeof(SuspendedRay) == wordsOfSuspendedRay * sizeof(Float) ? 1 : -1];

#define SUSPENDED_ARGUMENTS , const int isResumed, global SuspendedRay *restrict suspended
#define SUSPENDED_AT(corner) isResumed, suspended + packetIndex(&p->region, corner)
#define THE_SUSPENDED isResumed, suspended
#define SUSPENDED const int isResumed, global SuspendedRay *suspended

INLINE int packetIndex(const Region* region, int2 corner) {
    return corner.y / PACKET_HEIGHT * ((region->width + PACKET_WIDTH - 1) / PACKET_WIDTH) + corner.x / PACKET_WIDTH;
}

INLINE bool isOver(SUSPENDED) {
    return isResumed && !ANY(suspended->t != IS_DONE);
}

INLINE RayState loadRayState(SUSPENDED, const Ray* ray) {
    const Float t = isResumed ? suspended->t : IS_FRESH;
    RayState state = {startWalk(ray, t), t == IS_FRESH, t != IS_DONE, emptySum()};
    if (isResumed && ANY(t >= 0.0f)) {
        const Sum accumulated = suspended->accumulated;
        state.accumulated = (Sum){vecSelect(t >= 0.0f, accumulated.colour, vecZero()),
                                  t >= 0.0f ? accumulated.alpha : 0.0f, t >= 0.0f ? accumulated.depth : 0.0f};
    }
    state.walk.live = state.walk.live && state.isToDo;
    return state;
}

// The ray's first brick must be there before anything else is done.
INLINE void awaitEntry(const Parameters* p, Voxels voxels, DistanceMap distanceMap, const Ray* ray, RayState* state) {
    const Int waits =
        mustWaitAt(&p->grid, voxels, distanceMap, pointAt(ray, ray->enter), state->isFresh && state->walk.live);
    state->walk.waitsAt = waits ? IS_FRESH : state->walk.waitsAt;
    state->walk.live = state->walk.live && !waits;
    state->isFresh = state->isFresh && !waits;
}

// Returns which lanes have finished in this launch.
INLINE Int storeRayState(SUSPENDED, const RayState* state) {
    const Int waits = state->walk.waitsAt < INFINITY;
    suspended->t = waits ? state->walk.waitsAt : IS_DONE;
    if (ANY(waits)) suspended->accumulated = state->accumulated;
    return state->isToDo && !waits;
}

#else

#define SUSPENDED_ARGUMENTS
#define SUSPENDED_AT(corner) 0
#define THE_SUSPENDED 0
#define SUSPENDED int nothingKept

INLINE bool isOver(SUSPENDED) {
    return false;
}

INLINE RayState loadRayState(SUSPENDED, const Ray* ray) {
    const RayState state = {startWalk(ray, 0.0f), -1, -1, emptySum()};
    return state;
}

INLINE void awaitEntry(const Parameters* p, Voxels voxels, DistanceMap distanceMap, const Ray* ray, RayState* state) {}

INLINE Int storeRayState(SUSPENDED, const RayState* state) {
    return -1;
}

#endif
