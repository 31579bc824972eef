#pragma once

#include "compute/volume/value_range.hpp"

#include <QString>

#include <vector>

namespace voxray {

struct Tick {
    double value = 0;
    QString text;
};

using Ticks = std::vector<Tick>;

/// The multiples of 1, 2 or 5 times a power of ten that lie in the range: as many as can be, but at most `most`. All
/// have the same decimals. None if the range has no width.
Ticks ticksIn(const ValueRange& range, int most);

} // namespace voxray
