// Lengths on a grid. Both sides compile this file.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

// The upper triangular matrix that maps a step in voxels to a vector of the step's length. It is diagonal unless the
// grid is sheared.
typedef struct {
    float xx, xy, xz, yy, yz, zz;
} Metric;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
