// What the host tells the kernels that compute on volumes. Both sides compile this file.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum {
    maxNumbers = 64,      // that one launch takes; with its buffers, they fit OpenCL's smallest limit on arguments
    affineNumbers = 12,   // a map comes first among them, row by row
    maxGroupItems = 256,  // in a reduction
    localBins = 2048,     // of a histogram, which a GPU counts in local memory
    searchedTogether = 8, // voxels of a column, in a distance transform
    maxSplineDegree = 7
};

// A grid, and the rows of it that one launch covers. Rows are counted through all slices.
typedef struct {
    int width, height, depth;
    int first, end;
} Rows;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
