#include "app/project/cleaning/cleaning.hpp"

#include "app/project/layers/geometry.hpp"
#include "compute/error.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {

Cleaning cleaningOf(const Layer& layer) {
    if (layer.cleanups.empty()) return {};
    Cleaning cleaning{layer.field(), layer.cleanups, layer.kind().holdsAmounts};
    for (Cleanup& step : cleaning.steps)
        if (auto* filter = std::get_if<ComponentFilter>(&step))
            filter->foreground = layer.payload->inField(std::move(filter->foreground));
    return cleaning;
}

std::optional<double> unseenValueOf(const Layer& layer, Mode mode) {
    return layer.payload->unseenValue(layer, *layer.field(), mode);
}

ComponentFilter componentFilterFor(const Layer& layer, Mode mode, double leastVoxels) {
    return {layer.payload->foreground(layer, mode), leastVoxels};
}

bool centresZones(const Layer& layer) {
    const Geometry* const shape = layer.geometry();
    return shape != nullptr && layer.isVisible &&
           (shape->kind == Geometry::Kind::Model || shape->kind == Geometry::Kind::Points);
}

namespace {

std::shared_ptr<const std::vector<glm::dvec3>> centresOfZoneIn(const Layer& layer, std::span<const Layer> others) {
    const glm::dmat4 voxelFromWorld = glm::inverse(layer.placed().worldFromVoxel);
    std::vector<glm::dvec3> centres;
    for (const Layer& other : others) {
        if (!centresZones(other)) continue;
        const glm::dmat4 voxelFromOwn = voxelFromWorld * worldFromGeometry(other);
        // Rounded, since a scene file holds them all.
        for (const glm::vec3 position : other.geometry()->positions)
            centres.emplace_back(glm::round(voxelFromOwn * glm::dvec4(position, 1) * 100.0) / 100.0);
    }
    if (centres.empty()) throw Error("a zone lies around an atomic model or points; add or show some");
    if (centres.size() > maxZoneCentres) throw Error("a zone can lie around at most 300,000 atoms or points");
    return std::make_shared<const std::vector<glm::dvec3>>(std::move(centres));
}

} // namespace

void limitToZone(const Project& project, Layer& layer, double radius) {
    const Zone zone{glm::dmat3(layer.placed().worldFromVoxel) / radius, centresOfZoneIn(layer, project.layers)};
    std::erase_if(layer.cleanups, [](const Cleanup& step) { return std::holds_alternative<Zone>(step); });
    addCleanup(layer, zone);
}

void centreBareZones(Layer& layer, std::span<const Layer> others) {
    for (Cleanup& step : layer.cleanups) {
        auto* zone = std::get_if<Zone>(&step);
        if (zone == nullptr || !zone->centres->empty()) continue;
        std::vector<Layer> givers(others.begin(), others.end());
        if (std::ranges::none_of(givers, centresZones))
            for (Layer& giver : givers) giver.isVisible = true;
        zone->centres = centresOfZoneIn(layer, givers);
    }
}

void addCleanup(Layer& layer, Cleanup step) {
    if (layer.holdsGeometry()) throw lackOfVoxelsIn(layer);
    if (!layer.cleanups.empty() && layer.cleanups.back() == step) return;
    if (layer.cleanups.size() == maxCleanups)
        throw Error("a layer can be cleaned in at most " + std::to_string(maxCleanups) + " steps");
    layer.cleanups.push_back(std::move(step));
}

void addLasso(Project& project, const std::vector<glm::dvec2>& outline, bool hidesInside, std::size_t selected) {
    const Camera& camera = project.views.camera;
    const double scale = 1 / camera.halfHeightAtTarget();
    const glm::dmat4x3 pictureFromView({scale, 0, 0}, {0, scale, 0},
                                       {0, 0, camera.isOrthographic ? 0 : -1 / camera.distance},
                                       {0, 0, camera.isOrthographic ? 1 : 0});
    const glm::dmat4x3 pictureFromWorld = pictureFromView * glm::inverse(camera.worldFromView());
    const Layer& chosen = project.layers.at(selected);
    for (Layer& layer : project.layers)
        if (chosen.labels() && chosen.isVisible ? &layer == &chosen
                                                : layer.isVisible && layer.isCut && !layer.holdsGeometry())
            addCleanup(layer, Lasso{pictureFromWorld * layer.placed().worldFromVoxel, outline, hidesInside});
}

} // namespace voxray
