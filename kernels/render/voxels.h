// How voxels are stored: in an image, or in a buffer of SAMPLE_BYTES each, whole or IN_BRICKS. Floats may have gaps:
// NaN or infinity. Filtering those is undefined, so an image holds 0 for a gap, and 1 in a second channel.
// Channels of one grid may instead share an image, as its PACK_COMPONENTS, so that one fetch samples them all.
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

constant sampler_t trilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

INLINE float4 componentsAt(Voxels voxels, Vec point) {
    return read_imagef(voxels, trilinear, (float4)(point.x + 0.5f, point.y + 0.5f, point.z + 0.5f, 0));
}

INLINE float componentOf(float4 components, int component) {
    return component == 1 ? components.x : component == 2 ? components.y : component == 3 ? components.z : components.w;
}

// The sample, and the share of it that is gaps.
INLINE float2 texelOf(const Grid* grid, float4 components) {
#ifdef PACK_COMPONENTS
    if (grid->component > 0) return (float2)(componentOf(components, grid->component), 0);
#endif
#ifdef HAS_GAPS
    return components.xy;
#else
    return (float2)(components.x, 0);
#endif
}

// Without a sampler, since a compiler may merge two reads that differ only in theirs, and PoCL then crashes.
INLINE float nearestVoxelAt(const Grid* grid, Voxels voxels, Vec point) {
    const int4 last = (int4)(grid->size.x, grid->size.y, grid->size.z, 1) - 1;
    const int4 voxel =
        clamp((int4)((int)(point.x + 0.5f), (int)(point.y + 0.5f), (int)(point.z + 0.5f), 0), (int4)0, last);
    const float2 texel = texelOf(grid, read_imagef(voxels, voxel));
    return texel.y > 0 ? NAN : texel.x;
}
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

INLINE Int cellAlong(Float coordinate, int lastCell) {
    return TO_INT(laneMin(coordinate, (float)lastCell));
}

INLINE Float normalisedValue(const Normalisation* normalisation, Float sample) {
    return (sample - normalisation->origin) * normalisation->scale;
}

INLINE Int tableEntryOf(const Normalisation* normalisation, Float value) {
    return TO_INT(laneClamp(value, 0.0f, (float)normalisation->lastEntry));
}
