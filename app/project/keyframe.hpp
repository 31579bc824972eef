#pragma once

#include "app/project/annotations.hpp"
#include "app/project/rendering.hpp"
#include "app/project/shared.hpp"
#include "app/project/view_state.hpp"
#include "app/project/world.hpp"

namespace voxray {

inline constexpr double usualKeyframeSeconds = 2, leastKeyframeSeconds = 0.01, mostKeyframeSeconds = 3600;

/// A state that a movie passes through. It holds only the parts that differ from the keyframe before, and shares the
/// rest, so that removing that one changes nothing here.
struct Keyframe {
    Shared<World> world;
    std::vector<Shared<Layer>> layers;
    Shared<Views> views;
    Shared<Rendering> rendering;
    Shared<Cuts> cuts;
    Shared<Annotations> annotations;
    double seconds = usualKeyframeSeconds; ///< that a movie takes from here to the next

    bool operator==(const Keyframe&) const = default;
};

} // namespace voxray
