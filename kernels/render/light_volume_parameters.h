// What the host tells the kernels that make the light volumes.
#pragma once

#ifdef __cplusplus
#include <kernels/render/parameters.h>
namespace voxray::kernel {
#else
#include "render/parameters.h"
#endif

enum {
    deepestCell = 3, // in optical depth; were there no limit, a corner of something opaque would black out a whole cell

    keySlab = 16,     // slices of the key's map that one launch makes
    keyBlurReach = 4, // cells
    skyAxes = 20      // each stands for two opposite directions
};

// How a layer lies in the optical depth grid.
typedef struct {
    Affine voxelFromCell;
    Triple cellsPerVoxel; // across each pair of the volume's faces
    float cellsPerEdge;   // in its shortest voxel edges, in which cuts measure distances
    float stepsPerCell;
    int samplesASide;
    int distanceNeeded; // at a cell's centre, for all of its samples to be clear
    int isFirst;
    Extent first, end; // the cells of this launch
} OpticalDepthSource;

// Parallel lines that cross one slice of the grid with each step. The slices' rows run along x.
typedef struct {
    int slices, rows, columns;
    int sliceStride, rowStride;
    int firstRow, firstColumn; // where the first line crosses the first slice, which may be outside the grid
    int endRow, endColumn;
    float rowsPerSlice, columnsPerSlice;
    float stepLength;
    float memory; // the share of an occlusion that is left after a step
    int isFirst;
} SkyLines;

typedef struct {
    Affine cellFromKeyCell;
    int side;
    int firstSlice;
    float blur[keyBlurReach + 1]; // weights, from the middle outwards
} KeySlab;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
