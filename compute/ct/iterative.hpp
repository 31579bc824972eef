#pragma once

#include "compute/ct/options.hpp"
#include "compute/ct/reconstruction.hpp"

namespace voxray {

struct Iteration {
    int number = 0;      ///< from 1
    double residual = 0; ///< the root mean square of what the rays lack of their line integrals
    double noise = 0;    ///< what is expected of that if the volume is right
};

struct IterationHooks {
    /// Hears of each iteration once it is done, and says whether to go on. The volume so far is the one that this
    /// number of iterations gives.
    std::function<bool(const Iteration&, const std::function<Volume()>& soFar)> done;
    /// As `SystemNeeds` has it.
    std::function<Allocator(double bytes)> overflow;
};

/// By any method but FDK. The result gives the voxels, for as long as the arguments last. Throws `BlankView`.
SlabMaker reconstructIteratively(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                                 Method method, const Iterating& options, const Progress& progress = {},
                                 const IterationHooks& hooks = {});

} // namespace voxray
