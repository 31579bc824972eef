#pragma once

#include "app/project/operations/open.hpp"

namespace voxray {

struct ReformatOptions {
    QString surface;
    std::optional<glm::ivec2> size; ///< else about a pixel for each voxel
    double thickness = 0;
    bool takesMaximum = false;
    std::optional<int> frames;
    std::optional<ValueRange> range;
    QString mesh;
};

const Settings<ReformatOptions>& reformatSettings();

struct ReformatRequest {
    VolumeRequest volume;
    ReformatOptions options;
    QString output; ///< a volume or a PNG; empty if only the mesh is wanted
};

/// Samples the volume on a spline surface, and writes the result and the surface's mesh.
void writeReformatted(const ReformatRequest& request, const DeviceSupply& device, Notices& notices,
                      const Progress& progress = {});

} // namespace voxray
