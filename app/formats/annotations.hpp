// Colours and times, as several formats spell them.
#pragma once

#include <QString>

#include <glm/vec3.hpp>

#include <optional>

namespace voxray {

/// "ff8000".
QString hexOfColour(glm::dvec3 colour);

/// Of six such digits, with or without a #.
std::optional<glm::dvec3> colourOfHexText(const QString& text);

/// How many seconds a unit such as "ms" or "minute" is. Nothing if it is no known unit of time.
std::optional<double> secondsInUnit(const QString& name);

} // namespace voxray
