#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

struct MeshOptions {
    std::optional<int> smoothing; ///< iterations; else as suits the layer
    double simplification = 0;    ///< the percentage of triangles to remove
    bool joinsLabels = false;

    int smoothingFor(const Layer& layer) const { return smoothing.value_or(layer.labels() ? 40 : 0); }
};

const Settings<MeshOptions>& meshSettings();

} // namespace voxray
