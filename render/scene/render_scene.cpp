#include "render/scene/render_scene.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace voxray {

VolumeInfo RenderLayer::placed() const {
    VolumeInfo info = field->volume.info;
    info.worldFromVoxel = worldFromVoxel;
    return info;
}

Extent enclosing(const std::optional<Extent>& others, const VolumeInfo& placed) {
    const Extent own{placed.centre(), placed.boundingRadius(), placed.shortestEdge()}, whole = others.value_or(own);
    const double apart = glm::distance(own.centre, whole.centre);
    const double radius = std::max({whole.radius, own.radius, (whole.radius + apart + own.radius) / 2});
    const double along = apart > 0 ? std::min((radius - whole.radius) / apart, 1.0) : 0;
    return {glm::mix(whole.centre, own.centre, along), radius, std::min(whole.shortestEdge, own.shortestEdge)};
}

} // namespace voxray
