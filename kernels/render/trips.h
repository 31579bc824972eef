// A ray's way through one launch. With bricks it may have to stop, and is taken up again in the next. Without, every
// trip is fresh and none waits, and compilers drop all of this.
#pragma once

#include "render/pixels.h"
#include "render/traversal.h"

typedef struct {
    Walk walk;
    Int isFresh; // it has not yet looked at where it enters
    Int isToDo;
    Sum kept; // whatever its mode has gathered
} Trip;

#ifdef IN_BRICKS

#define IS_FRESH ((Float)-1.0f)
#define IS_DONE ((Float)-2.0f)

// What a packet keeps between launches.
typedef struct {
    Float t; // where it waits, or one of the two marks
    Sum kept;
} Halt;

typedef char haltHasItsSize[sizeof(Halt) == wordsOfHalt * sizeof(Float) ? 1 : -1];

#define HALT_ARGUMENTS , const int isResumed, global Halt *restrict halts
#define THE_HALT isResumed, halts + packetIndex(&p->region)
#define HALT const int isResumed, global Halt *halt

INLINE int packetIndex(const Region* region) {
    const int2 corner = packetCorner(region);
    return corner.y / PACKET_HEIGHT * ((region->width + PACKET_WIDTH - 1) / PACKET_WIDTH) + corner.x / PACKET_WIDTH;
}

INLINE bool isOver(HALT) {
    return isResumed && !ANY(halt->t != IS_DONE);
}

// `walk` is the one that a fresh ray takes.
INLINE Trip tripFrom(HALT, Walk walk) {
    const Float t = isResumed ? halt->t : IS_FRESH;
    Trip trip = {walk, t == IS_FRESH, t != IS_DONE, emptySum()};
    if (isResumed && ANY(t >= 0.0f)) {
        const Sum kept = halt->kept;
        trip.kept = (Sum){chosen(t >= 0.0f, kept.colour, nothing()), t >= 0.0f ? kept.alpha : 0.0f,
                          t >= 0.0f ? kept.depth : 0.0f};
    }
    trip.walk.t = greater(t, walk.t);
    trip.walk.live = walk.live && trip.isToDo;
    return trip;
}

// The ray's first brick must be there before anything else is done.
INLINE void awaitEntry(const Parameters* p, Voxels voxels, Clearance clearance, const Ray* ray, Trip* trip) {
    const Int waits =
        mustWaitAt(&p->grid, voxels, clearance, pointAt(ray, ray->enter), trip->isFresh && trip->walk.live);
    trip->walk.waitsAt = waits ? IS_FRESH : trip->walk.waitsAt;
    trip->walk.live = trip->walk.live && !waits;
    trip->isFresh = trip->isFresh && !waits;
}

// Returns which lanes have finished in this launch.
INLINE Int endTrip(HALT, const Trip* trip) {
    const Int waits = trip->walk.waitsAt < INFINITY;
    halt->t = waits ? trip->walk.waitsAt : IS_DONE;
    if (ANY(waits)) halt->kept = trip->kept;
    return trip->isToDo && !waits;
}

#else

#define HALT_ARGUMENTS
#define THE_HALT 0
#define HALT int nothingKept

INLINE bool isOver(HALT) {
    return false;
}

INLINE Trip tripFrom(HALT, Walk walk) {
    const Trip trip = {walk, -1, -1, emptySum()};
    return trip;
}

INLINE void awaitEntry(const Parameters* p, Voxels voxels, Clearance clearance, const Ray* ray, Trip* trip) {}

INLINE Int endTrip(HALT, const Trip* trip) {
    return -1;
}

#endif
