#pragma once

#include "ct/maps.h"

// In voxels. It holds matter only from `enters` to `leaves`, which are multiples of its direction.
typedef struct {
    Float through[3], direction[3];
    Float enters, leaves;
    Float directionInMm;
} Ray;

// The part within the cylinder of `support`, and within a box.
INLINE Ray rayOf(const ViewRays* view, float u, Float v, const FieldOfView* support, const float* low,
                 const float* high) {
    Ray ray = {.enters = view->source, .leaves = 1e30f};
#pragma unroll
    for (int k = 0; k < 3; ++k) {
        ray.through[k] = ENTRY(view->through, k, 0) * u + ENTRY(view->through, k, 3) + ENTRY(view->through, k, 1) * v;
        ray.direction[k] =
            ENTRY(view->direction, k, 0) * u + ENTRY(view->direction, k, 3) + ENTRY(view->direction, k, 1) * v;
        const Float pace = 1.0f / ray.direction[k];
        const Float one = (low[k] - ray.through[k]) * pace, other = (high[k] - ray.through[k]) * pace;
        ray.enters = laneMax(laneMin(one, other), ray.enters);
        ray.leaves = laneMin(laneMax(one, other), ray.leaves);
    }
    Float place[2], way[3];
#pragma unroll
    for (int k = 0; k < 3; ++k) {
        if (k < 2) place[k] = MAPPED(support->orbitFromVoxel, k, ray.through[0], ray.through[1], ray.through[2]);
        way[k] = TURNED(support->orbitFromVoxel, k, ray.direction[0], ray.direction[1], ray.direction[2]);
    }
    const Float level = way[0] * way[0] + way[1] * way[1], squared = level + way[2] * way[2];
    const Float pace = 1.0f / laneMax(level, 1e-12f * squared);
    const Float nearest = -(place[0] * way[0] + place[1] * way[1]) * pace;
    const Float x = place[0] + nearest * way[0], y = place[1] + nearest * way[1];
    const Float halfChord = sqrt(laneMax(support->radius * support->radius - x * x - y * y, 0.0f) * pace);
    ray.enters = laneMax(nearest - halfChord, ray.enters);
    ray.leaves = laneMin(nearest + halfChord, ray.leaves);
    ray.directionInMm = sqrt(squared);
    return ray;
}
