#include "app/project/files/colour_spaces.hpp"

#include "compute/error.hpp"

#include <QColor>

#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include <numbers>

namespace voxray {
namespace {

/// From linear sRGB to CIE XYZ, as fractions of the white D65.
glm::dmat3 xyzFromLinear() {
    const glm::dvec3 white(0.9505, 1, 1.089);
    return {glm::dvec3(0.4124, 0.2126, 0.0193) / white, glm::dvec3(0.3576, 0.7152, 0.1192) / white,
            glm::dvec3(0.1805, 0.0722, 0.9505) / white};
}

glm::dvec3 labOf(glm::dvec3 rgb) {
    glm::dvec3 f = xyzFromLinear() * glm::convertSRGBToLinear(rgb);
    for (int axis = 0; axis < 3; ++axis)
        f[axis] = f[axis] > 0.008856 ? std::cbrt(f[axis]) : 7.787 * f[axis] + 16.0 / 116;
    return {116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z)};
}

glm::dvec3 rgbOfLab(glm::dvec3 lab) {
    glm::dvec3 f = (lab.x + 16) / 116 + glm::dvec3(lab.y / 500, 0, -lab.z / 200);
    for (int axis = 0; axis < 3; ++axis)
        f[axis] = std::pow(f[axis], 3) > 0.008856 ? std::pow(f[axis], 3) : (f[axis] - 16.0 / 116) / 7.787;
    return glm::convertLinearToSRGB(glm::inverse(xyzFromLinear()) * f);
}

/// Lab in polar form: magnitude, saturation and hue.
glm::dvec3 mshOf(glm::dvec3 rgb) {
    const glm::dvec3 lab = labOf(rgb);
    const double magnitude = glm::length(lab),
                 saturation = magnitude > 1e-3 ? std::acos(std::min(lab.x / magnitude, 1.0)) : 0;
    return {magnitude, saturation, saturation > 1e-3 ? std::atan2(lab.z, lab.y) : 0};
}

/// The hue that a grey of that magnitude needs for an even change towards a saturated colour.
double hueTowards(glm::dvec3 saturated, double magnitude) {
    if (saturated.x >= magnitude - 0.1) return saturated.z;
    const double spin = saturated.y * std::sqrt(magnitude * magnitude - saturated.x * saturated.x) /
                        (saturated.x * std::sin(saturated.y));
    return saturated.z + (saturated.z > -0.3 * std::numbers::pi ? spin : -spin);
}

/// Moreland's way, which goes through white between two distinct hues.
glm::dvec3 mixDiverging(glm::dvec3 fromRgb, glm::dvec3 toRgb, double fraction) {
    glm::dvec3 from = mshOf(fromRgb), to = mshOf(toRgb);
    const double grey = 0.05, pi = std::numbers::pi;
    if (from.y > grey && to.y > grey && std::abs(std::remainder(from.z - to.z, 2 * pi)) > 0.33 * pi) {
        const glm::dvec3 white(std::max({from.x, to.x, 88.0}), 0, 0);
        (fraction < 0.5 ? to : from) = white;
        fraction = fraction < 0.5 ? 2 * fraction : 2 * fraction - 1;
    }
    if (from.y < grey && to.y > grey) from.z = hueTowards(to, from.x);
    if (to.y < grey && from.y > grey) to.z = hueTowards(from, to.x);
    const glm::dvec3 msh = glm::mix(from, to, fraction);
    return rgbOfLab(msh.x *
                    glm::dvec3(std::cos(msh.y), std::sin(msh.y) * std::cos(msh.z), std::sin(msh.y) * std::sin(msh.z)));
}

glm::dvec3 mixHsv(glm::dvec3 from, glm::dvec3 to, double fraction) {
    const auto hsvOf = [](glm::vec3 rgb) {
        const QColor colour = QColor::fromRgbF(rgb.r, rgb.g, rgb.b);
        return glm::vec3(std::max(colour.hsvHueF(), 0.0F), colour.hsvSaturationF(), colour.valueF());
    };
    const glm::vec3 hsv = glm::mix(hsvOf(from), hsvOf(to), static_cast<float>(fraction));
    const QColor mixed = QColor::fromHsvF(hsv.x, hsv.y, hsv.z);
    return {mixed.redF(), mixed.greenF(), mixed.blueF()};
}

} // namespace

ColourMix colourMixNamed(const std::string& space) {
    using glm::dvec3;
    if (space == "rgb") return [](dvec3 from, dvec3 to, double fraction) { return glm::mix(from, to, fraction); };
    if (space == "step") return [](dvec3, dvec3 to, double) { return to; };
    if (space == "hsv") return mixHsv;
    if (space == "diverging") return mixDiverging;
    if (space.starts_with("lab") || space == "cielab")
        return
            [](dvec3 from, dvec3 to, double fraction) { return rgbOfLab(glm::mix(labOf(from), labOf(to), fraction)); };
    throw Error("its colour space is not RGB, HSV, Lab, Diverging or Step");
}

} // namespace voxray
