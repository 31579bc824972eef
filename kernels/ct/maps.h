#pragma once

#include "ct/arguments.h"

#define MAPPED(map, row, x, y, z)                                                                                      \
    ((map).at[row][0] * (x) + (map).at[row][1] * (y) + (map).at[row][2] * (z) + (map).at[row][3])

// Whether any point within `reach` voxels of this one, along the third axis, may be in the field of view.
static inline bool mayBeSeen(const FieldOfView* field, float a, float b, float c, float reach) {
    const Map map = field->orbitFromVoxel;
    const float2 across = (float2)(MAPPED(map, 0, a, b, c), MAPPED(map, 1, a, b, c)),
                 drift = (float2)(map.at[0][2], map.at[1][2]);
    const float radius = sqrt(dot(across, across)) - reach * sqrt(dot(drift, drift));
    const float height = MAPPED(map, 2, a, b, c), rise = reach * fabs(map.at[2][2]);
    return radius <= field->radius && height - rise <= field->top - radius * field->topSlope &&
           height + rise >= field->bottom + radius * field->bottomSlope;
}
