// What users choose of a reconstruction.
#pragma once

#include <array>
#include <optional>

namespace voxray {

enum class Method {
    Fdk,
    Sirt, ///< by ordered subsets, which makes it OS-SART
    Cgls,
    Tv ///< the same as SIRT, with steps down the total variation in between
};

/// What is not set is chosen from the data.
struct Iterating {
    std::optional<int> iterations; ///< passes over all views
    std::optional<int> subsets;
    double strength = 1; ///< of the total variation, as a multiple of what suits the data
    bool allowsNegatives = false;
    bool startsFromZero = false;

    bool operator==(const Iterating&) const = default;
};

enum class FilterWindow { Ramp, SheppLogan, Hann };

/// A line integral p becomes the sum of these times p, p², …
using Hardening = std::array<double, 4>;

} // namespace voxray
