#pragma once

#include <span>
#include <vector>

namespace voxray {

/// A pixel that errs alike in all views draws a ring. Given one row of the mean view, and the column at which the
/// rotation axis shows in it, this is each pixel's error.
std::vector<float> ringErrorsOf(std::span<const float> row, double axisColumn);

} // namespace voxray
