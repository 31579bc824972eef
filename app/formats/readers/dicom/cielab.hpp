#pragma once

#include <glm/vec3.hpp>

// Between sRGB from 0 to 1, and CIELab as DICOM stores it, from 0 to 65,535. The standard implies the white D50, but
// the colours that 3D Slicer and dcmqi store come back only under sRGB's D65.
namespace voxray::dicom {

glm::dvec3 srgbOfCielab(glm::dvec3 stored);
glm::dvec3 cielabOfSrgb(glm::dvec3 rgb);

} // namespace voxray::dicom
