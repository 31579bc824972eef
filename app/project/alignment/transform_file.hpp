#pragma once

#include <QString>

#include <glm/mat4x4.hpp>

// ITK's text files of linear transforms. They hold the map from the fixed image's points to the moving one's, in LPS.
// These throw `Error`, which names the file and the cause.
namespace voxray {

glm::dmat4 readFixedFromMoving(const QString& path);
void writeFixedFromMoving(const glm::dmat4& fixedFromMoving, const QString& path);

bool namesTransformFile(const QString& path);

} // namespace voxray
