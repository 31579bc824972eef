#include "app/project/project.hpp"

#include "compute/error.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

bool isUsuallyInRas(const VolumeInfo& info) {
    return info.hasOrientation && (info.format.starts_with("nifti") || info.format == "analyze" ||
                                   info.format == "mgh" || info.format == "gifti" || info.format == "freesurfer");
}

} // namespace

int Project::timepoints() const {
    int most = 1;
    for (const Layer& layer : layers) most = std::max(most, layer.field()->volume.info.timepoints);
    return most;
}

void addLayers(Project& project, std::vector<Layer> layers) {
    if (project.layers.size() + layers.size() > maxLayers)
        throw Error("a scene can have at most " + std::to_string(maxLayers) + " layers; remove some");
    for (Layer& layer : layers) {
        layer.id = {};
        for (const Layer& other : project.layers)
            layer.id = std::max(layer.id, LayerId{static_cast<int>(other.id) + 1});
        // Slices and the crop box are to follow voxels.
        const bool relievesGeometry = !layer.holdsGeometry() && layer.placement.scale == 1 &&
                                      std::ranges::all_of(project.layers, &Layer::holdsGeometry) &&
                                      project.cuts.cropFrom == glm::dvec3(0) && project.cuts.cropTo == glm::dvec3(1);
        if (project.layers.empty() || relievesGeometry) {
            anchorWorld(project, layer);
            project.world.showsRas = isUsuallyInRas(layer.field()->volume.info);
        }
        project.layers.push_back(std::move(layer));
    }
}

Project projectOf(std::vector<Layer> layers) {
    Project project;
    addLayers(project, std::move(layers));
    return project;
}

const Layer* findLayer(const Project& project, LayerId id) {
    const auto found = std::ranges::find(project.layers, id, &Layer::id);
    return found != project.layers.end() ? &*found : nullptr;
}

void anchorWorld(Project& project, const Layer& layer) {
    const VolumeInfo& info = layer.field()->volume.info;
    World& world = project.world;
    world = {layer.id, info.unit, info.hasOrientation, info.space, world.secondsPerTimepoint, world.showsRas};
}

const Layer& anchorOf(const Project& project) {
    return *findLayer(project, project.world.anchor);
}

VolumeInfo gridOf(const Project& project) {
    return anchorOf(project).placed();
}

std::size_t lastVisibleLayerOf(const Project& project) {
    std::size_t last = 0;
    for (std::size_t index = 0; index < project.layers.size(); ++index)
        if (const Layer& layer = project.layers[index];
            (layer.isVisible || project.layers[last].holdsGeometry()) && !layer.holdsGeometry())
            last = index;
    return last;
}

glm::dmat4 worldFromCropFractions(const Project& project) {
    const VolumeInfo volume = gridOf(project);
    return glm::scale(glm::translate(volume.worldFromVoxel, glm::dvec3(-0.5)), glm::dvec3(volume.size));
}

std::vector<ClipPlane> cuttingPlanesOf(const Project& project) {
    std::vector<ClipPlane> planes = project.cuts.planes;
    if (project.layers.empty()) return planes;
    const glm::dmat4 worldFromFractions = worldFromCropFractions(project);
    const glm::dmat3 normals = glm::transpose(glm::inverse(glm::dmat3(worldFromFractions)));
    const glm::dvec3 from = project.cuts.cropFrom, to = project.cuts.cropTo;
    for (int axis = 0; axis < 3; ++axis) {
        if (from[axis] > 0) planes.push_back({worldFromFractions * glm::dvec4(from, 1), -normals[axis]});
        if (to[axis] < 1) planes.push_back({worldFromFractions * glm::dvec4(to, 1), normals[axis]});
    }
    for (ClipPlane& plane : planes) plane.normal = glm::normalize(plane.normal);
    return planes;
}

} // namespace voxray
