#pragma once

#include "compute/volume/value_range.hpp"
#include "compute/volume/volume.hpp"

#include <QImage>

namespace voxray {

/// A volume of floats with one slice, pixel for voxel: in grey, or in its own colours. Gaps are black.
QImage pictureOf(const Volume& flat, int timepoint, const ValueRange& window);

} // namespace voxray
