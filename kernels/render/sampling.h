// Trilinear samples and gradients, at points in voxel coordinates.
//
// In a sample, the nearest voxel stands in for gaps. So a gap empties its own voxel, and takes nothing from its
// neighbours. In a gradient, a gap counts as the lowest value, so that its edge is lit as a surface.
#pragma once

#include "render/buffer_sampling.h"

#ifdef IN_IMAGES

INLINE Float sampleAt(const Grid* grid, Voxels voxels, Vec point) {
    const float2 texel = texelOf(grid, componentsAt(voxels, point));
    return texel.y > 0 ? texel.x + texel.y * nearestVoxelAt(grid, voxels, point) : texel.x;
}

INLINE Float filledSampleBeside(const Grid* grid, Voxels voxels, Vec point, float x, float y, float z) {
    const float2 texel = texelOf(grid, componentsAt(voxels, vec(point.x + x, point.y + y, point.z + z)));
#ifdef HAS_GAPS
    return texel.x + texel.y * grid->lowestSample;
#else
    return texel.x;
#endif
}

INLINE Vec neighboursOf(const Grid* grid, Voxels voxels, Vec point, float side) {
    return vec(filledSampleBeside(grid, voxels, point, side, 0, 0), filledSampleBeside(grid, voxels, point, 0, side, 0),
               filledSampleBeside(grid, voxels, point, 0, 0, side));
}

INLINE Derivatives derivativesAt(const Grid* grid, Voxels voxels, Vec point) {
    point = clampedToGrid(grid, point);
    return derivativesOf(neighboursOf(grid, voxels, point, -1), filledSampleBeside(grid, voxels, point, 0, 0, 0),
                         neighboursOf(grid, voxels, point, 1));
}

#else

// From the point's own cell, which its brick is sure to hold.
INLINE Float nearestVoxelAt(const Grid* grid, Voxels voxels, Vec point) {
    const BrickAddress address = brickAddressAround(grid, voxels, point);
    const Cell cell = cellAround(grid, address, point);
    const Vec f = cell.fraction;
    const Offset row = cell.at + (f.y < 0.5f ? 0 : grid->stride.y) + (f.z < 0.5f ? 0 : grid->stride.z);
    return address.isAbsent ? grid->bricks.blankSample : nearerOf(pairAt(grid, voxels, row), f.x);
}

#endif
