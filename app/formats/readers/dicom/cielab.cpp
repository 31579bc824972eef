#include "app/formats/readers/dicom/cielab.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace voxray::dicom {
namespace {

constexpr glm::dmat3 rgbFromXyz(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314,
                                0.0415560, 1.0572252);
constexpr glm::dvec3 whiteD65(0.95047, 1, 1.08883);

} // namespace

glm::dvec3 srgbOfCielab(glm::dvec3 stored) {
    const double y = (stored[0] / 65535 * 100 + 16) / 116;
    glm::dvec3 xyz(y + (stored[1] / 257 - 128) / 500, y, y - (stored[2] / 257 - 128) / 200);
    for (int axis = 0; axis < 3; ++axis)
        xyz[axis] = xyz[axis] > 6.0 / 29 ? std::pow(xyz[axis], 3) : (xyz[axis] - 4.0 / 29) * 108 / 841;
    glm::dvec3 rgb = glm::clamp(rgbFromXyz * (xyz * whiteD65), 0.0, 1.0);
    for (int axis = 0; axis < 3; ++axis)
        rgb[axis] = rgb[axis] > 0.0031308 ? 1.055 * std::pow(rgb[axis], 1 / 2.4) - 0.055 : 12.92 * rgb[axis];
    return rgb;
}

glm::dvec3 cielabOfSrgb(glm::dvec3 rgb) {
    for (int axis = 0; axis < 3; ++axis)
        rgb[axis] = rgb[axis] > 0.04045 ? std::pow((rgb[axis] + 0.055) / 1.055, 2.4) : rgb[axis] / 12.92;
    glm::dvec3 xyz = glm::inverse(rgbFromXyz) * rgb / whiteD65;
    for (int axis = 0; axis < 3; ++axis)
        xyz[axis] = xyz[axis] > 216.0 / 24389 ? std::cbrt(xyz[axis]) : xyz[axis] * 841 / 108 + 4.0 / 29;
    const glm::dvec3 stored((116 * xyz.y - 16) / 100 * 65535, (500 * (xyz.x - xyz.y) + 128) * 257,
                            (200 * (xyz.y - xyz.z) + 128) * 257);
    return glm::clamp(glm::round(stored), 0.0, 65535.0);
}

} // namespace voxray::dicom
