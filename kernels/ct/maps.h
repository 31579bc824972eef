#pragma once

#include "ct/arguments.h"

#define ENTRY(map, row, column) ((map).at[4 * (row) + (column)])
#define MAPPED(map, row, x, y, z)                                                                                      \
    (ENTRY(map, row, 0) * (x) + ENTRY(map, row, 1) * (y) + ENTRY(map, row, 2) * (z) + ENTRY(map, row, 3))

// Whether any point within `reach` voxels of this one, along the third axis, may be in the field of view.
static inline bool mayBeSeen(const FieldOfView* field, float a, float b, float c, float reach) {
    const Map map = field->orbitFromVoxel;
    const float2 across = (float2)(MAPPED(map, 0, a, b, c), MAPPED(map, 1, a, b, c)),
                 drift = (float2)(ENTRY(map, 0, 2), ENTRY(map, 1, 2));
    const float radius = sqrt(dot(across, across)) - reach * sqrt(dot(drift, drift));
    const float height = MAPPED(map, 2, a, b, c), rise = reach * fabs(ENTRY(map, 2, 2));
    return radius <= field->radius && height - rise <= field->top - radius * field->topSlope &&
           height + rise >= field->bottom + radius * field->bottomSlope;
}
