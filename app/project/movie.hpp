#pragma once

#include "app/project/project.hpp"

namespace voxray {

enum class MovieKind {
    Turntable, ///< one turn that loops
    Slices,    ///< through the first slice that is shown, or else the axial one
    Time,
    Keyframes
};

/// As many as suit the kind: one for each slice or timepoint, six seconds a turn, the keyframes' own durations. Throws
/// `Error` if the project cannot make such a movie.
int naturalFrameCount(const Project& project, MovieKind kind, double framesPerSecond);

Project projectAtFrame(const Project& project, MovieKind kind, int frame, int frames);

/// The state that a movie through two keyframes or more is in by then.
Project stateAtSecond(const Project& project, double second);

} // namespace voxray
