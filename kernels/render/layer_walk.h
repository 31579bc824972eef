// Walking through several layers at once. Each has its own grid and leaps over its own empty space, and all meet at the
// same samples.
#pragma once

#include "render/layer_set.h"

// From where the first ray enters to where the last leaves.
INLINE Ray rayThroughAll(LAYERS, const Ray* rays) {
    Ray whole = rays[0];
#ifdef MANY_LAYERS
    FOR_LAYERS(layer) {
        const Int hits = rays[layer].enter < rays[layer].leave, isFirst = !(whole.enter < whole.leave);
        whole.enter = hits && (isFirst || rays[layer].enter < whole.enter) ? rays[layer].enter : whole.enter;
        whole.leave = hits && (isFirst || rays[layer].leave > whole.leave) ? rays[layer].leave : whole.leave;
    }
#endif
    return whole;
}

#ifdef MANY_LAYERS

#define CURSOR_OF(n) &cursors[COMPONENT_OF(n) > 1 ? (n) + 1 - COMPONENT_OF(n) : (n)]

#ifdef IN_BRICKS
INLINE void awaitBricks(LAYERS, const Ray* rays, const Cursor* cursors, Walk* walk) {
    // A ray that waits for one layer must keep its bricks in the others.
    Int waits = 0, asks = walk->live;
    for (int request = brickIsUsed; request <= brickIsNeeded && ANY(asks); ++request, asks = waits) {
        FOR_LAYERS(layer) {
            const Int isHere = asks && isInSpan(walk, cursors[layer].stop);
            if (!ANY(isHere)) continue;
            OPEN_LAYER(layer);
            const Int lacks =
                requestBricksInLayer(THE_LAYERS, layer, bricksOfSpan(p, &rays[layer], walk->t), request, isHere);
            waits = waits || lacks;
        }
    }
    walk->waitsAt = waits ? walk->t : walk->waitsAt;
    walk->live = walk->live && !waits;
}
#endif

// As `isAtSpan`. Rays that keep abreast meet the same layers, so that the others cost them nothing. Those that
// cannot agree on their leaps take only long ones.
INLINE bool isAtSpanOfLayers(LAYERS, const Ray* rays, Cursor* cursors, Walk* walk) {
    Float first = INFINITY;
    FOR_LAYERS(layer) {
        if (COMPONENT_OF(layer) > 1) continue;
        OPEN_LAYER(layer);
        seek(p, distanceMap, &rays[layer], maxBlockDistance, walk, &cursors[layer]);
        first = laneMin(cursors[layer].stop, first);
    }
    if (!reachesStop(walk, first, KEEPS_ABREAST ? 1 : 8)) return false;
#ifdef IN_BRICKS
    awaitBricks(THE_LAYERS, rays, cursors, walk);
#endif
    return true;
}

// The walk of the rays that need the current span of one layer.
INLINE Walk takeSpan(const Grid* grid, Voxels voxels, const Ray* ray, const Walk* walk, Cursor* cursor) {
    const Walk own = {walk->t, isInSpan(walk, cursor->stop)};
    cursor->isInside = 0;
    if (ANY(own.live)) {
        passSpan(ray, walk, cursor);
        prefetchAhead(grid, voxels, ray, walk);
    }
    return own;
}

#else

#define CURSOR_OF(n) &walk->cursor

INLINE bool isAtSpanOfLayers(LAYERS, const Ray* rays, Cursor* cursors, Walk* walk) {
    return isAtSpan(p, voxels, distanceMap, rays, maxBlockDistance, walk);
}

INLINE Walk takeSpan(const Grid* grid, Voxels voxels, const Ray* ray, const Walk* walk, Cursor* cursor) {
    return *walk;
}

#endif
