#include "app/project/layer.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

glm::dmat3 mirroringOf(glm::bvec3 mirror) {
    return glm::scale(glm::dmat4(1), 1.0 - 2.0 * glm::dvec3(mirror));
}

glm::dvec3 pivotOf(const Layer& layer) {
    return layer.field()->volume.info.centre() * layer.placement.scale;
}

} // namespace

VolumeInfo Layer::placed() const {
    VolumeInfo info = field()->volume.info;
    if (placement != Placement{})
        info.worldFromVoxel = movementOf(*this) * glm::dmat4(glm::dmat3(placement.scale)) * info.worldFromVoxel;
    return info;
}

glm::dmat4 movementOf(const Layer& layer) {
    const Placement& placement = layer.placement;
    const glm::dmat3 shear(1, 0, 0, placement.shear.x, 1, 0, placement.shear.y, placement.shear.z, 1);
    const glm::dmat3 linear = rotationOf(placement.turnDegrees) * shear *
                              glm::dmat3(glm::scale(glm::dmat4(1), placement.stretch)) * mirroringOf(placement.mirror);
    glm::dmat4 movement(linear);
    movement[3] = glm::dvec4(pivotOf(layer) - linear * pivotOf(layer) + placement.shift, 1);
    return movement;
}

void setMovement(Layer& layer, const glm::dmat4& movement) {
    Placement& placement = layer.placement;
    if (glm::determinant(glm::dmat3(movement) * mirroringOf(placement.mirror)) < 0)
        placement.mirror.x = !placement.mirror.x;
    // A QR decomposition.
    const glm::dmat3 linear = glm::dmat3(movement) * mirroringOf(placement.mirror);
    const glm::dvec3 x = glm::normalize(linear[0]), z = glm::normalize(glm::cross(x, linear[1]));
    const glm::dmat3 turn(x, glm::cross(z, x), z), upper = glm::transpose(turn) * linear;
    // What a file's digits leave of a rigid motion is rigid.
    const auto tidy = [](glm::dvec3 numbers, double neutral) {
        return glm::length(numbers - neutral) < 1e-6 ? glm::dvec3(neutral) : numbers;
    };
    placement.turnDegrees = degreesOf(turn);
    placement.stretch = tidy({upper[0][0], upper[1][1], upper[2][2]}, 1);
    placement.shear = tidy({upper[1][0] / upper[1][1], upper[2][0] / upper[2][2], upper[2][1] / upper[2][2]}, 0);
    placement.shift = glm::dvec3(movement * glm::dvec4(pivotOf(layer), 1)) - pivotOf(layer);
}

Error lackOfVoxelsIn(const Layer& layer) {
    return Error("\"" + layer.name + "\" is geometry, and has no voxels; choose a volume");
}

bool isUnderlay(const Layer& layer) {
    return !layer.labels() && !layer.holdsGeometry() && !layer.appearance.isSigned &&
           layer.appearance.blend == LayerBlend::Add && layer.appearance.tint == glm::dvec3(1);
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
