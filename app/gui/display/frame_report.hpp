#pragma once

#include "compute/device/tracer.hpp"

#include <QString>

namespace voxray {

/// How a frame for the window was made.
struct FrameReport {
    glm::ivec2 size{0};
    glm::ivec2 fullSize{0}; ///< larger than `size` if the frame is a draft
    double milliseconds = 0;
    double millisecondsFetching = 0; ///< of those, what went to reading bricks
    bool includesSetUp = false;      ///< it waited for an upload or a compiler, so its time says little
    bool includesShadows = false;    ///< they were cast anew, which costs the same at any size
    QString device;
    Tracer tracer = Tracer::Image;
    bool isShared = false;
    int samples = 0; ///< of a cinematic scene's paths; with none, the frame is its preview
    int wantedSamples = 0;
    int levelOfDetail = 0; ///< as `Refinement` has it
    bool lacksDetail = false;
    bool isFinal = true; ///< no later frame of this scene will be better

    bool isSharp() const { return size == fullSize; }
};

} // namespace voxray
