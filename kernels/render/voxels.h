// How voxels are stored: in an image, or in a buffer of SAMPLE_BYTES each, whole or IN_BRICKS. Floats may have gaps:
// NaN or infinity.
#pragma once

#include "render/vec.h"

// For each block of voxels, the Chebyshev distance in blocks to the nearest one that may show something.
#define Clearance global const uchar* restrict

#ifdef IN_BRICKS
#define VoxelByte uchar // rays leave their wishes in the pool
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
    Vec slope, bend;
} Relief;

INLINE Relief reliefOf(Vec before, Float here, Vec after) {
    const Relief relief = {plusScaled(after, before, -1.0f),
                           plusScaled(plusScaled(after, before, 1.0f), vec(here, here, here), -2.0f)};
    return relief;
}

INLINE Int isGap(Float sample) {
#ifdef HAS_GAPS
    return !(magnitude(sample) < INFINITY);
#else
    return 0;
#endif
}

// Beyond the outer voxels' centres, their values go on.
INLINE Vec clampedToGrid(const Grid* grid, Vec point) {
    return vec(confined(point.x, 0.0f, grid->size.x - 1.0f), confined(point.y, 0.0f, grid->size.y - 1.0f),
               confined(point.z, 0.0f, grid->size.z - 1.0f));
}

INLINE Float levelOf(const Levels* levels, Float sample) {
    return (sample - levels->origin) * levels->scale;
}

INLINE Int tableEntryOf(const Levels* levels, Float level) {
    return TO_INT(confined(level, 0.0f, (float)levels->lastEntry));
}
