#pragma once

#include "compute/volume/value_range.hpp"

#include <cmath>

namespace voxray {

/// At least `usual` significant digits, and more where values far from zero differ only in later ones.
inline int digitsToTellApart(const ValueRange& values, int usual) {
    if (!(values.width() > 0)) return usual;
    const double shared = std::ceil(std::log10(std::max(-values.low, values.high) / values.width()));
    return static_cast<int>(std::clamp<double>(shared + 5, usual, 17));
}

} // namespace voxray
