// Which basins get a seed of their own in a watershed. Both sides compile this file.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

// A basin's lowest pass must lie above its floor by more than `depth` and a share of the floor's depth below 0
// together. A connected component in which `share` finds several such basins is a clump, and is judged again by
// `shareInClump`.
typedef struct {
    float depth, share, shareInClump;
} LeastDynamics;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
