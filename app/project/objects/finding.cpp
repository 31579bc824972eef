#include "app/project/objects/finding.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/label_runs.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

/// The centroid's voxel, unless the object curves around it or reading would keep the user waiting.
glm::dvec3 pointInObject(const Layer& layer, int timepoint, const ObjectShape& shape) {
    const glm::dmat4 worldFromVoxel = layer.placed().worldFromVoxel;
    const glm::dvec3 middle = glm::round(glm::inverse(worldFromVoxel) * glm::dvec4(shape.centroid, 1));
    const Field& field = *layer.field();
    const bool holdsMiddle = !field.volume.source->isStreamed() &&
                             valueAt(field.volume, {field.index.channel, timepoint}, middle) == shape.index;
    return worldFromVoxel * glm::dvec4(holdsMiddle ? middle : glm::dvec3(shape.innerVoxel), 1);
}

} // namespace

void lookAtObject(Project& project, const Layer& layer, const ObjectShape& shape) {
    const glm::dvec3 point = pointInObject(layer, project.views.timepoint, shape);
    const double radius = glm::distance(shape.low, shape.high) / 2;
    Slices& slices = project.views.slices;
    slices.crosshair = point;
    const bool isSpeck = slices.halfHeight > 40 * radius;
    if (isSpeck) slices.halfHeight = 12 * radius;
    const glm::dvec3 away = glm::abs(point - slices.centre);
    if (isSpeck || std::max({away.x, away.y, away.z}) > 0.9 * slices.halfHeight) slices.centre = point;

    Camera& camera = project.views.camera;
    const std::optional<glm::dvec2> place = placeOf(camera, point);
    if (!place || std::max(std::abs(place->x), std::abs(place->y)) > 0.9) camera.target = point;
}

std::optional<LabelId> labelNear(const Layer& layer, int timepoint, glm::dvec3 point, int reach) {
    const VolumeInfo grid = layer.placed();
    const glm::dvec3 voxel = glm::inverse(grid.worldFromVoxel) * glm::dvec4(point, 1), nearest = voxelHolding(voxel);
    const glm::dvec3 low = glm::max(nearest - static_cast<double>(reach), 0.0),
                     high = glm::min(nearest + static_cast<double>(reach), glm::dvec3(grid.size - 1));
    if (!glm::all(glm::lessThanEqual(low, high))) return std::nullopt;
    const VoxelBox box{low, high - low + 1.0, {layer.field()->index.channel, std::min(timepoint, grid.timepoints - 1)}};
    const SharedLabels labels = layer.labels();
    std::optional<LabelId> found;
    double least = HUGE_VAL;
    withIndices(layer.field()->volume.source->read(box), [&](auto indices) {
        for (std::size_t at = 0; at < indices.size(); ++at) {
            const Label& label = labels->at(indices[at]);
            const double distance = glm::distance(glm::dvec3(box.origin + cellIn(box.size, at)), voxel);
            if (label.isBackground || (reach > 0 && !label.isVisible) || distance >= least) continue;
            least = distance;
            found = label.value;
        }
    });
    return found;
}

} // namespace voxray
