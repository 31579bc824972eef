#include "render/raycaster/ray_geometry.hpp"

#include "compute/error.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace voxray {
namespace {

constexpr double maxSamplesPerRay = 65536;

/// Of a voxel's edges. Ordinary scans stay below it.
constexpr double extremeAspect = 32;

/// Stretched about its centre.
VolumeInfo thickenedBy(VolumeInfo volume, glm::dvec3 factors) {
    const glm::dvec3 middle = glm::dvec3(volume.size - 1) / 2.0;
    if (factors != glm::dvec3(1))
        volume.worldFromVoxel =
            glm::translate(glm::scale(glm::translate(volume.worldFromVoxel, middle), factors), -middle);
    return volume;
}

double reachOfVolumeAlong(const VolumeInfo& volume, const Extent& extent, glm::dvec3 direction) {
    const double own = glm::dot(glm::abs(direction * glm::dmat3(volume.worldFromVoxel)), glm::dvec3(volume.size) / 2.0);
    const double margin = 16;
    return std::min(margin * (own + std::abs(glm::dot(volume.centre() - extent.centre, direction))), extent.radius);
}

/// Paths take no steps. For them it is only the unit of length, to which the limit on their extinction refers.
double stepInVoxelsOf(const RenderScene& scene) {
    return scene.mode == Mode::Cinematic ? 0.5 : scene.stepInVoxels;
}

/// A light's luminance on the screen, against that of the same light in the default rig.
float shownPowerOf(const LightRig& rig, double LightRig::*power, glm::dvec3 LightRig::*colour) {
    const auto luminanceIn = [&](const LightRig& one) { return one.*power * luminanceOf(lightOf(one.*colour)); };
    return static_cast<float>(std::sqrt(luminanceIn(rig) / luminanceIn({})));
}

} // namespace

kernel::Triple tripleOf(glm::vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

kernel::Linear linearOf(const glm::dmat3& matrix) {
    return {tripleOf(matrix[0]), tripleOf(matrix[1]), tripleOf(matrix[2])};
}

kernel::Affine affineOf(const glm::dmat4& matrix) {
    return {linearOf(matrix), tripleOf(matrix[3])};
}

glm::dmat4 matrixOf(const kernel::Affine& affine) {
    const auto column = [](kernel::Triple part, double last) { return glm::dvec4(part.x, part.y, part.z, last); };
    return {column(affine.axes.x, 0), column(affine.axes.y, 0), column(affine.axes.z, 0), column(affine.origin, 1)};
}

double reachAlong(const RenderScene& scene, glm::dvec3 direction) {
    const Extent extent = extentOf(scene);
    double reach = 0;
    for (const RenderLayer& layer : scene.layers)
        reach = std::max(reach, reachOfVolumeAlong(layer.placed(), extent, direction));
    return reach;
}

RayGeometry::RayGeometry(const RenderScene& scene)
    : camera_(scene.camera), isShaded_(scene.isShaded), lighting_(scene.lighting), extent_(extentOf(scene)),
      planes_(scene.planes), thickens_(!scene.unrolled) {
    const bool hasOneDirection = camera_.isOrthographic && !scene.unrolled && scene.mode != Mode::Cinematic;
    const glm::dvec3 direction = camera_.worldFromView()[2];
    double edge = std::ranges::all_of(scene.layers, &RenderLayer::holdsGeometry) ? extent_.shortestEdge : HUGE_VAL;
    for (const RenderLayer& layer : scene.layers) {
        const VolumeInfo placed = layer.placed(), drawn = thickenedBy(placed, thickeningOf(placed));
        const double along = 1 / glm::length(glm::inverse(glm::dmat3(drawn.worldFromVoxel)) * direction);
        if (!layer.geometry)
            edge = std::min(edge, std::max(drawn.shortestEdge(), hasOneDirection ? along / extremeAspect : 0));
        reach_ = std::max(reach_, hasOneDirection ? reachOfVolumeAlong(drawn, extent_, direction) : extent_.radius);
    }
    stepInWorld_ = std::max(stepInVoxelsOf(scene) * edge, 2 * reach_ / maxSamplesPerRay);
    // Parallel rays have no eye to be behind: zooming in must not cut the volume open.
    if (camera_.isOrthographic)
        nearestInSteps_ = scene.unrolled ? -scene.unrolled->thickness / 2 / stepInWorld_ : -1e30;
    if (planes_.size() > kernel::maxCuts) throw Error("there are too many clip planes");
}

glm::dvec3 RayGeometry::thickeningOf(const VolumeInfo& placed) const {
    const glm::dvec3 edges = placed.spacing(), size(placed.size);
    const double longest = std::max({edges.x, edges.y, edges.z});
    glm::dvec3 factors(1);
    if (!thickens_ || longest <= extremeAspect * placed.shortestEdge()) return factors;
    double halfHeight = camera_.halfHeightAtTarget();
    if (!camera_.isOrthographic) {
        const glm::dvec4 eye = camera_.worldFromView()[3];
        const glm::dvec3 nearest =
            glm::clamp(glm::dvec3(glm::inverse(placed.worldFromVoxel) * eye), glm::dvec3(-0.5), size - 0.5);
        halfHeight *= glm::distance(eye, placed.worldFromVoxel * glm::dvec4(nearest, 1)) / camera_.distance;
    }
    // In powers of two, since the tables and maps are made anew for each step.
    const double most = std::min(halfHeight, extent_.radius) / 100;
    for (int axis = 0; axis < 3; ++axis)
        if (longest > extremeAspect * edges[axis])
            factors[axis] = std::max(std::exp2(std::floor(std::log2(most / (edges[axis] * size[axis])))), 1.0);
    return factors;
}

double RayGeometry::stepInEdgesOf(const VolumeInfo& placed) const {
    return stepInWorld_ / thickenedBy(placed, thickeningOf(placed)).shortestEdge();
}

bool RayGeometry::isThinSlab() const {
    if (nearestInSteps_ < 0 && nearestInSteps_ > -4 * kernel::spanLength) return true;
    return planes_.size() == 2 && planes_[0].normal == -planes_[1].normal &&
           glm::dot(planes_[0].point - planes_[1].point, planes_[0].normal) < 8 * kernel::spanLength * stepInWorld_;
}

glm::dmat4 RayGeometry::worldFromSteps() const {
    return glm::scale(glm::translate(glm::dmat4(1), extent_.centre), glm::dvec3(stepInWorld_));
}

kernel::Parameters RayGeometry::parametersOfWorld() const {
    kernel::Parameters parameters{};
    applyTo(parameters, {.worldFromVoxel = worldFromSteps()}, glm::dvec3(1), true, 1);
    return parameters;
}

void RayGeometry::applyTo(kernel::Parameters& parameters, const VolumeInfo& placed, glm::dvec3 thickening, bool isCut,
                          double weakestSurface) const {
    const double edge = placed.shortestEdge(), span = kernel::spanLength, halfHeight = camera_.halfHeightAtTarget();
    const glm::dmat3 worldFromVoxel(placed.worldFromVoxel), voxelFromEdges = glm::inverse(worldFromVoxel / edge);
    const glm::dmat3 drawnFromEdges = glm::dmat3(glm::scale(glm::dmat4(1), 1.0 / thickening)) * voxelFromEdges;
    const glm::dmat4 worldFromView = camera_.worldFromView();
    const glm::dvec3 eye = (glm::dvec3(worldFromView[3]) - extent_.centre) / stepInWorld_;
    const glm::dvec3 centre =
        glm::dvec3(placed.size - 1) / 2.0 + drawnFromEdges * (extent_.centre - placed.centre()) / edge;
    parameters.view = {.worldFromView = {linearOf(worldFromView), tripleOf(eye)},
                       .voxelFromWorld = {linearOf(drawnFromEdges * (stepInWorld_ / edge)), tripleOf(centre)},
                       .originSpread = static_cast<float>(camera_.isOrthographic ? halfHeight / stepInWorld_ : 0),
                       .directionSpread =
                           static_cast<float>(camera_.isOrthographic ? 0 : halfHeight / camera_.distance),
                       .nearest = static_cast<float>(nearestInSteps_),
                       .halfDepth = static_cast<float>(span * std::ceil(reach_ / stepInWorld_ / span + 1)),
                       .stepInWorld = static_cast<float>(stepInWorld_)};

    // Gradients and normals are covectors: they map by the transpose of the inverse.
    const double cutDepthInVoxels = 4;
    const glm::dvec3 key = glm::transpose(glm::dmat3(worldFromView)) * worldFromKey(lighting_, camera_)[2];
    const glm::dvec3 halfway = key + glm::dvec3(0, 0, 1);
    parameters.lighting = {.viewFromGradient =
                               linearOf(glm::transpose(voxelFromEdges * glm::dmat3(worldFromView)) / weakestSurface),
                           .cutDepth = static_cast<float>(std::max(cutDepthInVoxels * edge / stepInWorld_, 4.0)),
                           .batchLimit = 0.05F,
                           .midSpanLimit = 0.05F,
                           .isOn = isShaded_ ? 1 : 0,
                           .key = tripleOf(key),
                           .halfwayToKey = tripleOf(halfway / std::max(glm::length(halfway), 0.3)),
                           .keyPower = shownPowerOf(lighting_.rig, &LightRig::keyPower, &LightRig::keyColour),
                           .skyPower = shownPowerOf(lighting_.rig, &LightRig::skyPower, &LightRig::skyColour)};
    parameters.cutCount = isCut ? static_cast<int>(planes_.size()) : 0;
    std::ranges::transform(planes_, parameters.cuts, [&](const ClipPlane& plane) {
        const double offset = glm::dot(plane.normal, plane.point - glm::dvec3(placed.worldFromVoxel[3])) / edge;
        return kernel::Cut{tripleOf(-plane.normal * worldFromVoxel / edge),
                           static_cast<float>(std::clamp(offset, -1e15, 1e15))};
    });
}

} // namespace voxray
