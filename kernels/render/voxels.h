// How voxels are stored: in an image, or in a buffer of SAMPLE_BYTES each, whole or IN_BRICKS. Floats may have gaps:
// NaN or infinity.
#pragma once

#include "render/vec.h"

// For each block of voxels, the Chebyshev distance in blocks to the nearest one that may show something.
#define DistanceMap global const uchar* restrict

#ifdef IN_BRICKS
#define VoxelByte uchar // rays leave their requests in the pool
#define BLOCK_SIDE(grid) ((float)(1 << (grid)->bricks.shift))
#else
#define VoxelByte const uchar
#define BLOCK_SIDE(grid) ((float)blockSide)
#endif

#ifdef IN_IMAGES
#define Voxels read_only image3d_t
#else
#ifdef IN_BRICKS
#define Voxels global VoxelByte*
#else
#define Voxels global VoxelByte* restrict
#endif
#ifndef SAMPLE_BYTES
#define SAMPLE_BYTES (grid->sampleBytes) // for layers of several types
#endif

INLINE global VoxelByte* movedBy(const Grid* grid, Voxels voxels, int count) {
    return voxels + (long)count * SAMPLE_BYTES;
}
#endif

// First and second central differences along each axis of the grid, with neighbours one voxel away.
typedef struct {
    Vec first, second;
} Derivatives;

INLINE Derivatives derivativesOf(Vec before, Float here, Vec after) {
    const Derivatives derivatives = {plusScaled(after, before, -1.0f),
                                     plusScaled(plusScaled(after, before, 1.0f), vec(here, here, here), -2.0f)};
    return derivatives;
}

INLINE Int isGap(Float sample) {
#ifdef HAS_GAPS
    return !(laneAbs(sample) < INFINITY);
#else
    return 0;
#endif
}

// Beyond the outer voxels' centres, their values go on.
INLINE Vec clampedToGrid(const Grid* grid, Vec point) {
    return vec(laneClamp(point.x, 0.0f, grid->size.x - 1.0f), laneClamp(point.y, 0.0f, grid->size.y - 1.0f),
               laneClamp(point.z, 0.0f, grid->size.z - 1.0f));
}

INLINE Float normalisedValue(const Normalisation* normalisation, Float sample) {
    return (sample - normalisation->origin) * normalisation->scale;
}

INLINE Int tableEntryOf(const Normalisation* normalisation, Float value) {
    return TO_INT(laneClamp(value, 0.0f, (float)normalisation->lastEntry));
}
