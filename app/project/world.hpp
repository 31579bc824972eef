#pragma once

#include "app/project/layer.hpp"

namespace voxray {

/// The space in which all layers lie.
struct World {
    LayerId anchor{}; ///< the layer whose grid the crop box and the steps through slices follow
    std::string unit; ///< of length; empty if it is not known
    bool hasOrientation = false;
    ReferenceSpace space = ReferenceSpace::Unknown;
    double secondsPerTimepoint = 0; ///< 0 if it is not known
    bool showsRas = false;          ///< positions are worded so for the user; they are kept in LPS all the same

    QString unitText() const { return QString::fromStdString(unit); }

    bool operator==(const World&) const = default;
};

} // namespace voxray
