#include "render/scene/render_scene.hpp"

#include "render/scene/colour_map.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace voxray {

VolumeInfo RenderLayer::placed() const {
    VolumeInfo info = field->volume.info;
    info.worldFromVoxel = worldFromVoxel;
    return info;
}

glm::dvec3 RenderLayer::colourAt(double value) const {
    const auto graded = [&](double grey) {
        grey = grey > 0 ? std::min(grey, 1.0) : 0;
        return gamma == 1 ? grey : std::pow(grey, gamma);
    };
    const ColourMap& map = colourMaps().at(colourMap);
    if (isSigned && map.isOneTail) {
        const glm::dvec3 warm = map.at(graded(value / (value < 0 ? greyRange.low : greyRange.high))) * tint;
        return value < 0 ? glm::dvec3(warm.b, warm.g, warm.r) : warm;
    }
    const double fraction = !isSigned   ? graded((value - greyRange.low) / greyRange.width())
                            : value < 0 ? 0.5 - 0.5 * graded(value / greyRange.low)
                                        : 0.5 + 0.5 * graded(value / greyRange.high);
    return map.at(fraction) * tint;
}

std::vector<const RenderLayer*> inDrawingOrder(const RenderScene& scene) {
    std::vector<const RenderLayer*> visible;
    for (const RenderLayer& layer : scene.layers)
        if (layer.isVisible) visible.push_back(&layer);
    if (showsTransfer(scene.mode)) return visible;
    std::stable_partition(visible.begin(), visible.end(), [&](const RenderLayer* layer) {
        return isProjection(scene.mode) ? layer->isAdditive : layer->opacity == 1;
    });
    return visible;
}

Extent enclosing(const std::optional<Extent>& others, const VolumeInfo& placed) {
    const Extent own{placed.centre(), placed.boundingRadius(), placed.shortestEdge()}, whole = others.value_or(own);
    const double apart = glm::distance(own.centre, whole.centre);
    const double radius = std::max({whole.radius, own.radius, (whole.radius + apart + own.radius) / 2});
    const double along = apart > 0 ? std::min((radius - whole.radius) / apart, 1.0) : 0;
    return {glm::mix(whole.centre, own.centre, along), radius, std::min(whole.shortestEdge, own.shortestEdge)};
}

} // namespace voxray
