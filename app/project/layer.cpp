#include "app/project/layer.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {

VolumeInfo Layer::placed() const {
    VolumeInfo info = field()->volume.info;
    if (placement == Placement{}) return info;
    const glm::dmat4 unmoved(1);
    const glm::dvec3 centre = info.centre(), stretch = (1.0 - 2.0 * glm::dvec3(placement.mirror)) * placement.scale;
    info.worldFromVoxel = glm::translate(unmoved, centre * placement.scale + placement.shift) *
                          glm::dmat4(rotationOf(placement.turnDegrees)) * glm::scale(unmoved, stretch) *
                          glm::translate(unmoved, -centre) * info.worldFromVoxel;
    return info;
}

bool isUnderlay(const Layer& layer) {
    return !layer.labels() && !layer.appearance.isSigned && layer.appearance.blend == LayerBlend::Add &&
           layer.appearance.tint == glm::dvec3(1);
}

ValueRange greyRangeOf(const Layer& layer, Mode mode) {
    return layer.appearance.greyRange ? *layer.appearance.greyRange : layer.payload->defaultGreyRange(layer, mode);
}

ValueRange windowOf(const Layer& layer) {
    const Appearance& appearance = layer.appearance;
    if (appearance.window) return *appearance.window;
    return appearance.greyRange || !isUnderlay(layer) ? greyRangeOf(layer, Mode::Maximum)
                                                      : layer.payload->defaultWindow();
}

} // namespace voxray
