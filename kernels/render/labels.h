// Label maps: 16-bit indices, which are never interpolated.
#pragma once

#include "render/buffer_sampling.h"

#ifdef IN_IMAGES

INLINE Float labelAt(const Grid* grid, Voxels voxels, Vec point) {
    return nearestVoxelAt(grid, voxels, point);
}

// The four from one before a cell along x to two after it, that many rows and slices away.
INLINE void labelsBeside(const Grid* grid, Voxels voxels, Vec cell, int rows, int slices, Float* labels) {
#pragma unroll
    for (int column = 0; column < 4; ++column)
        labels[column] = labelAt(grid, voxels, vec(cell.x + (column - 1), cell.y + rows, cell.z + slices));
}

#else

INLINE Offset nearestOffsetOf(const Grid* grid, BrickAddress address, Vec point) {
    point = clampedToGrid(grid, point);
    return offsetOf(grid, address, TO_INT(point.x + 0.5f), TO_INT(point.y + 0.5f), TO_INT(point.z + 0.5f));
}

INLINE Float labelAt(const Grid* grid, Voxels voxels, Vec point) {
    const BrickAddress address = brickAddressAround(grid, voxels, point);
    const Int labels = GATHER_SHORT_PAIRS((global const ushort*)voxels, nearestOffsetOf(grid, address, point));
    return address.isAbsent ? grid->bricks.blankSample : TO_FLOAT(labels & 0xffff);
}

INLINE void labelsBeside(const Grid* grid, Voxels voxels, Vec cell, int rows, int slices, Float* labels) {
    const Vec row = vec(cell.x, cell.y + (float)rows, cell.z + (float)slices);
    const Quad quad =
        quadAround(grid, voxels, nearestOffsetOf(grid, brickAddressAround(grid, voxels, cell), row), TO_INT(cell.x));
    labels[0] = quad.left.first, labels[1] = quad.left.second, labels[2] = quad.right.first,
    labels[3] = quad.right.second;
}

#endif

// Towards the other labels within two voxels, the nearer counting more: a normal that hides the voxels' steps.
INLINE Vec acrossLabelAt(const Grid* grid, Voxels voxels, Vec point) {
    point = clampedToGrid(grid, point);
    const Float own = labelAt(grid, voxels, point);
    const Vec cell = vec(TO_FLOAT(cellAlong(point.x, grid->lastCell.x)), TO_FLOAT(cellAlong(point.y, grid->lastCell.y)),
                         TO_FLOAT(cellAlong(point.z, grid->lastCell.z)));
    const Vec toCell = plusScaled(cell, point, -1.0f);
    Vec across = vecZero();
#pragma unroll 1
    for (int index = 0; index < 16; ++index) {
        const int rows = (index & 3) - 1, slices = (index >> 2) - 1;
        Float labels[4];
        labelsBeside(grid, voxels, cell, rows, slices, labels);
#pragma unroll
        for (int column = 0; column < 4; ++column) {
            const Vec away = vec(toCell.x + (column - 1.0f), toCell.y + (float)rows, toCell.z + (float)slices);
            const Float weight = laneMax(4.0f - laneDot(away, away), 0.0f);
            across = plusScaled(across, away, labels[column] == own ? 0.0f : weight);
        }
    }
    return across;
}
