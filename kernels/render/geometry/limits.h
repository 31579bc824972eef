// With HAS_LIMITS, a launch draws only the interval of each ray that lies before one of the geometry's surfaces and
// behind the one before. The modes know nothing of that.
#pragma once

#include "render/geometry/parameters.h"
#include "render/ray.h"

typedef struct {
    global const StoredSurface* surfaces;
    int interval;
} Limits;

#ifdef HAS_LIMITS
#define LIMIT_ARGUMENTS , global const StoredSurface *restrict surfaces, const int interval
#define THE_LIMITS ((Limits){surfaces, interval})

INLINE Float limitIn(const Parameters* p, Limits limits, int plane, int2 corner, const Ray* ray) {
    const Region region = p->region;
    const Int x = corner.x + LANE_NUMBERS % PACKET_WIDTH, y = corner.y + LANE_NUMBERS / PACKET_WIDTH;
    const Int at = x < region.width && y < region.height ? 4 * (y * region.width + x) : 0;
    const Int bits = GATHER_WORDS(&limits.surfaces[(long)plane * region.width * region.height].limit, at);
    return ray->eye + BITS_AS_FLOAT(bits) / p->view.stepInWorld;
}

INLINE void applyLimits(const Parameters* p, Limits limits, int2 corner, Ray* ray) {
    ray->leave = laneClamp(limitIn(p, limits, limits.interval, corner, ray), 0.0f, ray->leave);
    if (limits.interval == 0) return;
    const Float near = laneMin(limitIn(p, limits, limits.interval - 1, corner, ray), 2 * p->view.halfDepth);
    const Int beginsInside = near > ray->enter;
    ray->enter = beginsInside ? near : ray->enter;
    ray->face = vecSelect(beginsInside, vecZero(), ray->face);
    ray->startsOnCut = ray->startsOnCut && !beginsInside;
}
#else
#define LIMIT_ARGUMENTS
#define THE_LIMITS ((Limits){0, 0})

INLINE void applyLimits(const Parameters* p, Limits limits, int2 corner, Ray* ray) {}
#endif
