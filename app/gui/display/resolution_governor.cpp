#include "app/gui/display/resolution_governor.hpp"

#include <glm/common.hpp>

#include <cmath>

namespace voxray {

glm::ivec2 ResolutionGovernor::draftSize(glm::ivec2 fullSize) const {
    const double scale = std::sqrt(affordablePixels_ / fullSize.x / fullSize.y);
    // Just under full size, a draft would save little and blur much.
    if (scale > 0.9) return fullSize;
    return glm::max(glm::ivec2(glm::round(glm::dvec2(fullSize) * scale)), 1);
}

void ResolutionGovernor::learnFrom(const FrameReport& frame) {
    if (frame.includesSetUp || frame.wantedSamples > 0) return;
    const double fewestPixels = 128 * 96;
    const double allowed = targetMilliseconds * (frame.includesShadows ? 1.75 : 1);
    const double estimate =
        allowed * frame.size.x * frame.size.y / std::max(frame.milliseconds - frame.millisecondsFetching, 0.01);
    // A size that changed with every frame would shimmer.
    if (estimate < 0.85 * affordablePixels_ || estimate > 1.25 * affordablePixels_)
        affordablePixels_ = std::max(estimate, fewestPixels);
}

} // namespace voxray
