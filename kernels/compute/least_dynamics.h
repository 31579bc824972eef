// Which basins get a seed of their own in a watershed. Both sides compile this file.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

// A basin's lowest pass must lie above its floor by more than `depth` and that share of the floor's depth below 0.
typedef struct {
    float depth, share;
} Dynamics;

// A connected component in which `alone` finds several basins is a clump, and is judged again.
typedef struct {
    Dynamics alone, inClump;
} LeastDynamics;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
