#pragma once

#include "compute/array/array.hpp"
#include "render/scene/render_layer.hpp"

namespace voxray {

/// A transfer function at evenly spaced values, for lookup of the nearest.
struct TransferTable {
    ValueRange domain;   ///< the values of the first and the last entry; never of zero width
    Array entries;       ///< as classification.h describes them
    Array visibleBefore; ///< for each entry, and for the end: how many before it are not clear

    int entryCount() const { return static_cast<int>(visibleBefore.size() - 1); } ///< along the values
};

/// Covers the part of `data` over which the function changes, finely enough for its narrowest segment. Opacities are
/// corrected to those of `depthInVoxels`. With gradient points, a second axis reaches from 0 to the last of them.
TransferTable tabulate(const TransferFunction& transfer, const GradientOpacity& gradient, const ValueRange& data,
                       double depthInVoxels);

/// An entry for each label, by its index.
TransferTable tabulate(std::span<const Label> labels, double depthInVoxels);

/// For each first and last bin of entries, the majorant of the densest between them, as majorants.cl reads it.
Array majorantMarksOf(const TransferTable& table);

} // namespace voxray
