#pragma once

#include "compute/surfaces/spline_surface.hpp"

#include <QString>

namespace voxray {

// Both throw `Error`, which names the file and the cause.

SplineSurface readSurface(const QString& path, Notices& warnings);
void writeSurface(const SplineSurface& surface, const QString& path);

} // namespace voxray
