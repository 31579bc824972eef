// With HAS_GEOMETRY, a flight through the medium ends at the first surface of geometry, if it gets that far.
#pragma once

#include "render/geometry/surface.h"

#ifdef HAS_GEOMETRY
#define OBSTACLE_ARGUMENTS , SHAPE_ARGUMENTS
#define THE_OBSTACLES THE_SHAPES

// Translucent surfaces are met by chance if `isStochastic`, and else always.
INLINE Hit obstacleOn(const Shapes* shapes, WorldRay worldRay, Float first, Int isWanted, bool isStochastic,
                      Bits random) {
    const GeometryQuery query = {worldRay, isWanted ? first : INFINITY, 1e7f, isStochastic, random};
    return firstHitOf(shapes, &query);
}

INLINE Int isAnObstacle(Hit hit) {
    return hit.t < INFINITY;
}
#else
#define OBSTACLE_ARGUMENTS
#define THE_OBSTACLES ((Shapes){0})

INLINE Hit obstacleOn(const Shapes* shapes, WorldRay worldRay, Float first, Int isWanted, bool isStochastic,
                      Bits random) {
    return (Hit){INFINITY, 0, 0};
}

INLINE Int isAnObstacle(Hit hit) {
    return 0;
}
#endif
