#pragma once

#include <array>
#include <functional>

namespace voxray {

/// One of ImageJ's calibration functions besides the straight line, by its number "cf" and its coefficients "c0" to
/// "c4". Null if there is no such function.
std::function<double(double)> imageJCurve(int function, const std::array<double, 5>& coefficients, bool isWhiteAtZero);

} // namespace voxray
