// Label maps: 16-bit indices in a buffer, which are never interpolated.
#pragma once

#include "render/buffer_sampling.h"

#ifdef HAS_LABELS

INLINE Float labelIn(const Grid* grid, Voxels voxels, BrickAddress address, Vec point) {
    point = clampedToGrid(grid, point);
    const Offset at = offsetOf(grid, address, TO_INT(point.x + 0.5f), TO_INT(point.y + 0.5f), TO_INT(point.z + 0.5f));
    return address.isAbsent ? grid->bricks.blankSample
                            : TO_FLOAT(GATHER_SHORT_PAIRS((global const ushort*)voxels, at) & 0xffff);
}

INLINE Float labelAt(const Grid* grid, Voxels voxels, Vec point) {
    return labelIn(grid, voxels, brickAddressAround(grid, voxels, point), point);
}

// Towards the other labels within two voxels, the nearer counting more: a normal that hides the voxels' steps.
INLINE Vec acrossLabelAt(const Grid* grid, Voxels voxels, Vec point) {
    point = clampedToGrid(grid, point);
    const BrickAddress address = brickAddressAround(grid, voxels, point);
    const Float own = labelIn(grid, voxels, address, point);
    const Vec cell = vec(TO_FLOAT(TO_INT(point.x)), TO_FLOAT(TO_INT(point.y)), TO_FLOAT(TO_INT(point.z)));
    Vec across = vecZero();
    for (int index = 0; index < 64; ++index) {
        const Vec voxel =
            vec(cell.x + ((index & 3) - 1.0f), cell.y + ((index >> 2 & 3) - 1.0f), cell.z + ((index >> 4) - 1.0f));
        const Vec away = plusScaled(voxel, point, -1.0f);
        const Float weight = laneMax(4.0f - laneDot(away, away), 0.0f);
        across = plusScaled(across, away, labelIn(grid, voxels, address, voxel) == own ? 0.0f : weight);
    }
    return across;
}

#endif
