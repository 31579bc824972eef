#include "app/project/view_scene.hpp"

#include "app/project/appearance.hpp"
#include "app/project/layers/labels.hpp"
#include "compute/volume/boxes.hpp"
#include "render/raycaster/ray_geometry.hpp"
#include "render/scene/sweep_layer.hpp"

namespace voxray {
namespace {

/// The modes that find a depth for each pixel, at once.
bool hasSurfaces(Mode mode) {
    return mode == Mode::Composite || mode == Mode::Isosurface;
}

bool shows(const View& view, const Layer& layer) {
    return std::ranges::count(view.layers, layer.id) > 0 &&
           layer.shownIn != (view.slab ? ShownIn::Volume : ShownIn::Slices);
}

std::optional<std::size_t> colouringOf(const Project& project, const Layer& layer) {
    const std::optional<LayerId> id = layer.appearance.colouredBy;
    const Layer* const other = id ? findLayer(project, *id) : nullptr;
    if (other == nullptr || other == &layer || !canColour(*other, layer)) return std::nullopt;
    return other - project.layers.data();
}

void setUp3d(RenderScene& scene, const Project& project) {
    const Rendering& rendering = project.rendering;
    scene.mode = rendering.mode;
    scene.isShaded = rendering.isShaded;
    if (!isProjection(scene.mode)) scene.lighting = rendering.lighting;
    if (scene.mode == Mode::Cinematic) scene.cinematic = rendering.cinematic;
    scene.hasSilhouettes = rendering.hasSilhouettes && hasSurfaces(scene.mode);
    scene.planes = cuttingPlanesOf(project);
    scene.showsCutFaces = project.cuts.showData;
}

void setUpSlab(RenderScene& scene, const Slab& slab, const std::optional<Sweep>& surface) {
    const Extent extent = extentOf(scene);
    const glm::dvec3 normal = scene.camera.worldFromView()[2], middle = scene.camera.target;
    const double reach = surface ? extent.radius : reachAlong(scene, normal);
    const double thinnest = std::max(0.005 * extent.shortestEdge, 2e-6 * reach); // that floats tell from none
    const double thickness = std::max(slab.thickness, thinnest);
    scene.mode = thickness > thinnest ? slab.mode : Mode::Maximum;
    scene.isShaded = false;
    scene.isSlice = true;
    if (surface) {
        scene.unrolled = {*surface, thickness};
    } else {
        scene.planes = {{middle + normal * thickness / 2.0, glm::normalize(normal)},
                        {middle - normal * thickness / 2.0, -glm::normalize(normal)}};
    }
}

/// A slice on the face between two layers of blocks would show both. It shows the upper one, which the read-out and the
/// tools take too.
void resolveTie(RenderLayer& layer, const Camera& camera, double thickness) {
    const glm::dvec3 normal = camera.worldFromView()[2] * glm::dmat3(layer.worldFromVoxel),
                     middle = glm::inverse(layer.worldFromVoxel) * glm::dvec4(camera.target, 1);
    for (int axis = 0; axis < 3; ++axis) {
        const double edge = std::abs(normal[axis]), face = std::floor(middle[axis]) + 0.5, clearance = 0.02;
        const bool isOnFace = edge > (1 - 1e-9) * glm::length(normal) && std::abs(middle[axis] - face) < clearance &&
                              face > 0 && face < layer.field->volume.info.size[axis] - 1;
        if (isOnFace && thickness < clearance * edge)
            layer.worldFromVoxel[3] +=
                layer.worldFromVoxel[axis] * (middle[axis] < face - tieInVoxels ? clearance : -clearance);
    }
}

/// An overlay is translucent for the sake of the scan beneath, which a comparison has put elsewhere.
void showAloneInFull(RenderScene& scene, const Project& project, const View& view) {
    const auto isElsewhere = [&](const Layer& layer) {
        return layer.isVisible && isUnderlay(layer) && std::ranges::count(view.layers, layer.id) == 0;
    };
    const std::vector<const RenderLayer*> order = inDrawingOrder(scene);
    if (!order.empty() && !order.front()->isAdditive && order.front()->isScalar() &&
        std::ranges::any_of(project.layers, isElsewhere))
        scene.layers[order.front() - scene.layers.data()].opacity = 1;
}

std::vector<Hiding> hidingsOf(const Layer& layer, Mode mode) {
    std::vector<Hiding> hidings;
    if (layer.cleanups.empty()) return hidings;
    for (const std::shared_ptr<const Field>& field : layer.payload->fieldsToClean(mode))
        hidings.push_back({field, cleaningOf(layer), layer.payload->unseenValue(layer, *field, mode)});
    return hidings;
}

} // namespace

ViewScene sceneOf(const Project& project, const View& view) {
    ViewScene shown{.uncleaned = {.camera = view.camera,
                                  .stepInVoxels = project.rendering.stepInVoxels,
                                  .background = project.rendering.background,
                                  .timepoint = project.views.timepoint}};
    RenderScene& scene = shown.uncleaned;
    for (const Layer& layer : project.layers)
        scene.layers.push_back({.field = layer.field(),
                                .worldFromVoxel = layer.placed().worldFromVoxel,
                                .isVisible = shows(view, layer),
                                .isCut = layer.isCut || view.slab,
                                .geometry = layer.holdsGeometry() ? std::optional(RenderGeometry{}) : std::nullopt});
    view.slab ? setUpSlab(scene, *view.slab, view.surface) : setUp3d(scene, project);

    for (std::size_t index = 0; index < project.layers.size(); ++index)
        if (!isProjection(scene.mode) || project.layers[index].holdsGeometry())
            scene.layers[index].colouredBy = colouringOf(project, project.layers[index]);
    for (std::size_t index = 0; index < project.layers.size(); ++index) {
        const Layer& layer = project.layers[index];
        RenderLayer& drawn = scene.layers[index];
        const bool coloursAnother = std::ranges::count(scene.layers, index, &RenderLayer::colouredBy) > 0;
        layer.payload->classify(layer, {scene.mode, view.slab.has_value(), !scene.planes.empty() || coloursAnother},
                                drawn);
        if (drawn.labels) drawn.labels = labelsDrawnAt(layer, scene.timepoint);
        if (view.slab && !view.surface && drawn.isNearest) resolveTie(drawn, scene.camera, view.slab->thickness);
        drawn.showsThrough = layer.appearance.showsThrough && hasSurfaces(scene.mode);
        shown.hidings.push_back(drawn.isVisible ? hidingsOf(layer, scene.mode) : std::vector<Hiding>());
    }
    if (isProjection(scene.mode)) showAloneInFull(scene, project, view);
    if (project.views.layout == Layout::Curved && !view.slab && !scene.layers.empty())
        if (std::optional<RenderLayer> sheet = layerOfSweep(project.views.curved.sweep, scene.layers.front().placed()))
            scene.layers.push_back(std::move(*sheet));
    return shown;
}

} // namespace voxray
