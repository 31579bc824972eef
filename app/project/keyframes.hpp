#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// Appends a state, whose own keyframes are left out.
void addKeyframe(std::vector<Keyframe>& keyframes, const Project& state);

/// Without keyframes.
Project stateOf(const Keyframe& keyframe);

/// That state with what belongs to the project's movie as a whole: its layout, its overlays and its background.
Project asInMovie(const Project& project, Project state);

/// The project in that state, with all of its keyframes and layers.
Project inState(const Project& project, Project state);
Project atKeyframe(const Project& project, std::size_t index);

/// How long a movie takes to reach that keyframe.
double secondsBefore(const Project& project, std::size_t index);
/// And to reach the last.
double secondsOfKeyframes(const Project& project);

/// Applies a change to the state of each keyframe. One that is left with no layer goes.
void changeKeyframes(Project& project, const std::function<void(Project& state)>& change);

/// Keyframes that showed the layer's old voxels show its new ones, in their own labels' colours and switches.
void renewVoxelsInKeyframes(Project& project, const Layer& old, const Layer& renewed);

} // namespace voxray
