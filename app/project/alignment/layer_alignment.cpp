#include "app/project/alignment/layer_alignment.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/layers/geometry.hpp"
#include "app/project/sources/source.hpp"
#include "compute/filters/resample.hpp"
#include "compute/geometry/rasters.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/rows.hpp"

namespace voxray {
namespace {

/// An id tells no more of its neighbours than a label's index does, so either will do.
VolumeField imageToAlignOf(const Layer& layer, const Layer& other, int timepoint, const DeviceSupply& device,
                           const Progress& progress) {
    if (!canBeAligned(layer))
        throw Error("\"" + layer.name + "\" has no values to be aligned by; use landmarks, or a transform");
    if (layer.geometry() == nullptr) return shownOf(asMeasured(layer), timepoint, {}, device, progress);
    const double edge = other.geometry() == nullptr ? other.placed().shortestEdge() / layer.placement.scale : 1;
    VolumeField density{densityOf(*layer.geometry(), edge)};
    density.volume.info.worldFromVoxel = worldFromGeometry(layer) * density.volume.info.worldFromVoxel;
    return density;
}

} // namespace

RegionTest regionOfMask(const VolumeField& mask) {
    const VolumeInfo& grid = mask.volume.info;
    std::vector<bool> isSet;
    isSet.reserve(grid.voxelCount());
    forEachRow(mask.volume, mask.field, {}, [&](auto row, int /*y*/, int /*z*/) {
        for (const auto voxel : row) isSet.push_back(std::abs(grid.rescale.valueOf(voxel)) > 0);
    });
    return [isSet = std::make_shared<const std::vector<bool>>(std::move(isSet)), size = grid.size,
            voxelFromWorld = glm::inverse(grid.worldFromVoxel)](glm::dvec3 point) {
        const glm::dvec3 voxel = voxelHolding(voxelFromWorld * glm::dvec4(point, 1));
        return voxel == glm::clamp(voxel, glm::dvec3(0), glm::dvec3(size - 1)) && (*isSet)[indexIn(size, voxel)];
    };
}

bool canBeAligned(const Layer& layer) {
    return layer.geometry() == nullptr || !layer.geometry()->atoms.empty();
}

Registration alignmentOf(const AlignmentRequest& request, const DeviceSupply& device,
                         const decltype(RegistrationRequest::follow)& follow, const Progress& progress) {
    const Progress preparing = stage(progress, 0, 0);
    RegistrationRequest images{imageToAlignOf(request.fixed, request.moving, request.timepoint, device, preparing),
                               imageToAlignOf(request.moving, request.fixed, request.timepoint, device, preparing),
                               request.motion,
                               {},
                               follow};
    RegionTest isInMask;
    if (request.mask) {
        Volume mask = request.mask->payload->edited(*request.mask, true, device, preparing);
        mask.info.worldFromVoxel = request.mask->placed().worldFromVoxel;
        isInMask = regionOfMask({mask, {0, std::min(request.timepoint, mask.info.timepoints - 1)}});
    }
    if (isInMask || !request.cuts.empty())
        images.region = [&](glm::dvec3 point) {
            const auto removes = [&](const ClipPlane& cut) { return cut.removes(point); };
            return std::ranges::none_of(request.cuts, removes) && (!isInMask || isInMask(point));
        };
    return registered(device(), images, progress);
}

std::vector<LayerId> layersMovingWith(const Project& project, const Layer& moving, const Layer* fixed) {
    const auto isOnGridOf = [](const Layer& layer, const Layer& other) {
        return isSameGrid(layer.placed(), other.placed());
    };
    const auto isOtherImageOn = [&](const Layer& labels) {
        return std::ranges::any_of(project.layers, [&](const Layer& image) {
            return !image.labels() && image.source != moving.source && isOnGridOf(labels, image);
        });
    };
    std::vector<LayerId> ids;
    for (const Layer& layer : project.layers) {
        if (fixed != nullptr && layer.id == fixed->id) continue;
        // Channels are aligned with each other too, and then each moves alone.
        const bool isChannel = layer.source == moving.source && (fixed == nullptr || fixed->source != moving.source);
        const bool isMask = layer.labels() && !moving.labels() && isOnGridOf(layer, moving) && !isOtherImageOn(layer);
        if (layer.id == moving.id || isChannel || isMask) ids.push_back(layer.id);
    }
    return ids;
}

} // namespace voxray
