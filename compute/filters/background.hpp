#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

/// What is left of a volume in the working precision, with no rescale, without the bright things that are narrower than
/// twice `radius`, in the world's unit: the grey opening by a box, which reaches that far along each of the grid's
/// axes, of a Gaussian of an eighth of it. Without the Gaussian it would follow the noise's troughs. Gaps stay gaps,
/// and do not spread. The volume may be streamed.
DeviceVolume backgroundOf(Workspace& workspace, const DeviceVolume& volume, double radius);

} // namespace voxray
