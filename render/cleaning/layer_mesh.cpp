#include "render/cleaning/layer_mesh.hpp"

#include "compute/calculator/value.hpp"
#include "compute/error.hpp"
#include "compute/surfaces/isosurface.hpp"
#include "render/cleaning/cleaner.hpp"

namespace voxray {

HalfSpaces keptBy(std::span<const ClipPlane> planes, const VolumeInfo& placed) {
    HalfSpaces kept;
    for (const ClipPlane& plane : planes)
        kept.push_back(glm::dvec4(-plane.normal, glm::dot(plane.normal, plane.point)) * placed.worldFromVoxel);
    return kept;
}

Mesh meshOf(const Scene& scene, const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    const Field& field = *layer.field;
    const Progress preparing = stage(progress, 0, 0.2);
    VolumeField shown;
    Isolation isolation{.within = layer.isCut ? keptBy(cuttingPlanesOf(scene), layer.placed()) : HalfSpaces()};
    if (layer.labels) {
        const int timepoint = std::min(scene.timepoint, field.volume.info.timepoints - 1);
        const std::vector<ValueRange> visible = visibleIndicesOf(*layer.labels);
        shown = {Cleaner(device()).matter(field, timepoint, visible, cleaningOf(layer), preparing)};
        shown.volume.info.worldFromVoxel = layer.placed().worldFromVoxel;
    } else {
        isolation.level = layer.isoValue;
        // The negative lobes of an orbital or a difference.
        isolation.enclosesLower = looksSigned(field.summary) && layer.isoValue < field.summary.quantile(0.5);
        const std::optional<double> fill =
            isolation.enclosesLower ? std::nullopt : unseenValueOf(layer, Mode::Isosurface);
        shown = shownOf(layer, scene.timepoint, fill, device, preparing);
    }
    Mesh mesh = isosurfaceOf(shown.volume, shown.field, isolation, stage(progress, 0.2, 1));
    if (mesh.triangles.empty())
        throw Error(layer.labels
                        ? "no label shows, so there is no surface"
                        : "no voxel that shows reaches " + textOfNumber(layer.isoValue) + ", so there is no surface");
    return mesh;
}

} // namespace voxray
