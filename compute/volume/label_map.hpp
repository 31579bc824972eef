#pragma once

#include "compute/error.hpp"
#include "compute/volume/field.hpp"

namespace voxray {

/// The kernels hold an index, and the half that rounds it, in a float.
inline constexpr std::size_t maxLabels = std::size_t{1} << 22;

class TooManyLabels : public Error {
public:
    using Error::Error;
};

/// A channel whose values are names, not amounts.
struct LabelMap {
    std::vector<LabelId> ids; ///< all that occur at any time, and the background; ascending
    LabelId background;       ///< 0, or −1 if more of that lies at the volume's sides; NaN counts as this
    /// One that fills nearly all of those sides, and so is a classifier's class of background.
    std::optional<LabelId> enclosing;
    Volume indices; ///< one channel of indices into `ids`, of 16 bits if those suffice, and else of 32
};

/// Throws `TooManyLabels` past `maxLabels`.
LabelMap labelMapOf(const Volume& volume, int channel, const Progress& progress = {});

/// Exact for 64-bit integers too.
template <class T> LabelId labelIdOf(T element, const Rescale& rescale, LabelId ofGaps) {
    if constexpr (std::is_integral_v<T>)
        if (rescale == Rescale{}) return element;
    const double value = rescale.valueOf(element);
    return std::isfinite(value) ? LabelId(value) : ofGaps;
}

/// One channel of labels, with the background wherever `indices`, on the same grid, has one that is not `kept`.
Volume keepingLabels(const Volume& labels, const Volume& indices, std::vector<bool> kept, LabelId background);

} // namespace voxray
