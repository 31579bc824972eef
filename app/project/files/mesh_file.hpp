#pragma once

#include "compute/surfaces/mesh.hpp"

#include <QString>

namespace voxray {

/// STL or PLY.
bool namesMesh(const QString& path);

/// In binary, replacing the file whole or not at all. Throws `Error`, which names the file and the cause.
void writeMesh(const Mesh& mesh, const QString& path, const std::string& unit);

} // namespace voxray
