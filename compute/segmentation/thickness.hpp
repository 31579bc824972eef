#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

/// Local thickness, after Hildebrand and Rüegsegger (1997): the diameter of the largest ball that fits into a mask of
/// bytes, each 0 or 1, and holds the voxel. It comes as floats in the world's unit, and is 0 outside the mask.
///
/// A ball lies around a voxel's centre and reaches to the nearest false one's, but is no wider than the mask is along
/// any of the grid's axes. It holds the voxels whose centres lie less than half the shortest edge outside it.
DeviceVolume localThickness(Workspace& workspace, const DeviceVolume& mask);

} // namespace voxray
