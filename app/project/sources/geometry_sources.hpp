#pragma once

#include "app/project/sources/source.hpp"

namespace voxray {

/// Whether any of the files holds geometry, or values for its vertices.
bool namesGeometry(const QStringList& paths, const OpenOptions& options);

/// Of one file of geometry, and perhaps one of values for its vertices. Throws `SeparateVolumes` if there are others.
std::shared_ptr<const Source> openGeometrySource(const QStringList& paths, const OpenOptions& options);

} // namespace voxray
