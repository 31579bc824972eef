#pragma once

#include "app/formats/store/store_path.hpp"

#include <glm/mat4x4.hpp>

#include <optional>

namespace voxray {

/// RAS from voxel indices that count from 0, out of the MATLAB file that SPM keeps beside an Analyze image. Nothing if
/// the file holds no such matrix.
std::optional<glm::dmat4> readSpmMatrix(const StorePath& path);

} // namespace voxray
