#pragma once

#include "render/scene/camera.hpp"
#include "render/scene/lighting.hpp"
#include "render/scene/render_layer.hpp"
#include "render/scene/sweep.hpp"

#include <glm/vec4.hpp>

#include <algorithm>

namespace voxray {

enum class Mode { Composite, Maximum, Minimum, Average, Isosurface, Cinematic };

/// Whether the transfer function says what medium there is.
constexpr bool showsTransfer(Mode mode) {
    return mode == Mode::Composite || mode == Mode::Cinematic;
}

constexpr bool isProjection(Mode mode) {
    return mode == Mode::Maximum || mode == Mode::Minimum || mode == Mode::Average;
}

/// Removes the side that its normal points to.
struct ClipPlane {
    glm::dvec3 point{0};
    glm::dvec3 normal{0, 0, 1};

    bool removes(glm::dvec3 place) const { return glm::dot(place - point, normal) > 0; }

    bool operator==(const ClipPlane&) const = default;
};

/// Rays cross this surface along its normals, instead of leaving the camera.
struct UnrolledSlab {
    Sweep sweep;
    double thickness = 0;

    bool operator==(const UnrolledSlab&) const = default;
};

/// What the kernels read for one picture. A plain value: two are equal only if their pictures are.
struct RenderScene {
    std::vector<RenderLayer> layers;
    Camera camera;
    Mode mode = Mode::Composite;
    double stepInVoxels = 0.5; ///< in the shortest voxel edge of any layer
    bool isShaded = true;
    Lighting lighting;
    CinematicSettings cinematic;
    glm::vec4 background{0, 0, 0, 1}; ///< with straight alpha
    std::vector<ClipPlane> planes;
    bool showsCutFaces = true; ///< with the slice that lies there
    bool hasSilhouettes = false;
    int timepoint = 0;
    std::optional<UnrolledSlab> unrolled;
    bool isSlice = false; ///< so geometry shows only where it crosses the plane of the camera's target

    bool showsGeometry() const { return std::ranges::any_of(layers, &RenderLayer::showsGeometry); }

    bool operator==(const RenderScene&) const = default;
};

/// The visible layers, in their order. But projections that add their light lie beneath those that cover, and opaque
/// isosurfaces come before translucent ones.
std::vector<const RenderLayer*> inDrawingOrder(const RenderScene& scene);

/// A sphere around some volumes, and their finest detail.
struct Extent {
    glm::dvec3 centre{0};
    double radius = 1;
    double shortestEdge = 1;
};

Extent enclosing(const std::optional<Extent>& others, const VolumeInfo& placed);

/// Of all layers, hidden ones too.
template <class Layered> Extent extentOf(const Layered& layered) {
    std::optional<Extent> whole;
    double ofVoxels = HUGE_VAL;
    for (const auto& layer : layered.layers) {
        const VolumeInfo placed = layer.placed();
        whole = enclosing(whole, placed);
        if (!layer.holdsGeometry()) ofVoxels = std::min(ofVoxels, placed.shortestEdge());
    }
    // A small piece of geometry does not make the detail finer.
    if (whole) whole->shortestEdge = ofVoxels < HUGE_VAL ? ofVoxels : whole->radius / 100;
    return whole.value_or(Extent{});
}

} // namespace voxray
