// Trilinear samples and gradients, at points in voxel coordinates.
#pragma once

#include "render/buffer_sampling.h"

#ifdef IN_IMAGES
constant sampler_t trilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

INLINE Float sampleNear(const Grid* grid, Voxels voxels, Vec centre, Vec point) {
    return read_imagef(voxels, trilinear, (float4)(point.x + 0.5f, point.y + 0.5f, point.z + 0.5f, 0)).x;
}
#endif

INLINE Float sampleAt(const Grid* grid, Voxels voxels, Vec point) {
    return sampleNear(grid, voxels, point, point);
}

// A gap counts as the lowest value, so that its edge is lit as a surface.
INLINE Float filledSampleBeside(const Grid* grid, Voxels voxels, Vec point, float x, float y, float z) {
    const Float sample = sampleNear(grid, voxels, point, vec(point.x + x, point.y + y, point.z + z));
    return isGap(sample) ? grid->lowestSample : sample;
}

INLINE Vec neighboursOf(const Grid* grid, Voxels voxels, Vec point, float side) {
    return vec(filledSampleBeside(grid, voxels, point, side, 0, 0), filledSampleBeside(grid, voxels, point, 0, side, 0),
               filledSampleBeside(grid, voxels, point, 0, 0, side));
}

INLINE Derivatives derivativesAt(const Grid* grid, Voxels voxels, Vec point) {
#if defined(IN_IMAGES) || defined(HAS_GAPS)
    point = clampedToGrid(grid, point);
    return derivativesOf(neighboursOf(grid, voxels, point, -1), filledSampleBeside(grid, voxels, point, 0, 0, 0),
                         neighboursOf(grid, voxels, point, 1));
#else
    Derivatives derivatives = derivativesFromSharedVoxels(grid, voxels, point);
    if (grid->size.x == 1)
        derivatives.first.x = derivatives.second.x = 0; // the second of each pair belongs to another row
    return derivatives;
#endif
}
