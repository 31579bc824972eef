#pragma once

#include "compute/device/tracer.hpp"

namespace voxray {

/// How to render, as opposed to what. The defaults are the fastest.
struct RenderOptions {
    std::optional<Tracer> tracer; ///< a volume that it cannot hold is still read from a buffer
    bool skipsEmptySpace = true;
    /// Otherwise faint neighbours share one gradient, and very faint material is sampled at twice the step.
    bool lightsEverySample = false;
};

} // namespace voxray
