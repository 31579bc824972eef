#pragma once

#include <glm/vec3.hpp>

#include <string>

namespace voxray {

/// From one sRGB colour towards another.
using ColourMix = glm::dvec3 (*)(glm::dvec3 from, glm::dvec3 to, double fraction);

/// By ParaView's name for the space, in lower case. Throws `Error` if it is unknown.
ColourMix colourMixNamed(const std::string& space);

} // namespace voxray
