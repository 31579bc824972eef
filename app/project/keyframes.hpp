#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// Appends a state, whose own keyframes are left out.
void addKeyframe(std::vector<Keyframe>& keyframes, const Project& state);

/// Without keyframes.
Project stateOf(const Keyframe& keyframe);

/// The project as that keyframe has it, with all of its keyframes.
Project atKeyframe(const Project& project, std::size_t index);

/// Applies a change to the state of each keyframe. One that is left with no layer goes.
void changeKeyframes(Project& project, const std::function<void(Project& state)>& change);

} // namespace voxray
