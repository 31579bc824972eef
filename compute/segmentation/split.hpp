#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

inline constexpr double usualNarrowing = 0.09;

/// The connected components of a mask of bytes, each 0 or 1, parted at their necks: a watershed of the distance
/// transform. A neck must be narrower than the thinner of its two sides by what the voxels' steps could feign, and by
/// the share `narrowing`; in a component that has one such neck, by much less. The parts are numbered from 1, in
/// the order of their first voxels.
DeviceVolume splitObjects(Workspace& workspace, const DeviceVolume& mask, double narrowing = usualNarrowing);

} // namespace voxray
