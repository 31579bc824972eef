#include "app/project/cleaning/cleaning.hpp"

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

void addCleanup(Layer& layer, Cleanup step) {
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
        if (chosen.labels() && chosen.isVisible ? &layer == &chosen : layer.isVisible && layer.isCut)
            addCleanup(layer, Lasso{pictureFromWorld * layer.placed().worldFromVoxel, outline, hidesInside});
}

} // namespace voxray
