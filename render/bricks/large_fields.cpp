#include "render/bricks/large_fields.hpp"

#include "compute/pyramid/building.hpp"

namespace voxray {

std::size_t bytesOnDevice(const VolumeInfo& info) {
    return info.voxelCount() * std::min<std::size_t>(sizeInBytes(info.type), 4);
}

std::vector<std::shared_ptr<const Field>> shownFieldsOf(const RenderScene& scene) {
    std::vector<std::shared_ptr<const Field>> fields;
    for (const RenderLayer& layer : scene.layers) {
        const std::shared_ptr<const Field> colouring =
            layer.colouredBy ? scene.layers[*layer.colouredBy].field : nullptr;
        for (const auto& field : {layer.field, layer.colours[0], layer.colours[1], layer.colours[2], colouring})
            if (field && layer.isVisible && std::ranges::count(fields, field) == 0) fields.push_back(field);
    }
    return fields;
}

bool needsBricks(const RenderScene& scene, const Device& device, Tracer tracer) {
    std::size_t total = 0;
    for (const std::shared_ptr<const Field>& field : shownFieldsOf(scene)) {
        const VolumeInfo& info = field->volume.info;
        const std::size_t channels = tracer == Tracer::Image && field->summary.hasGaps ? channelsWithGapsOf(device) : 1;
        const std::size_t bytes = channels * bytesOnDevice(info), reach = std::size_t{1} << 31;
        if (field->pyramid || bytes + Array::slackBytes > device.info().maxAllocationBytes ||
            info.voxelCount() / info.size.z >= reach / 2 ||
            info.voxelCount() >= (lanesOf(tracer) > 1 ? reach : 32 * reach))
            return true;
        const std::size_t voxelsPerByteOfMaps = 6; // the blocks' ranges, and their distance maps
        total += bytes + (device.info().sharesHostMemory() ? 0 : info.voxelCount() / voxelsPerByteOfMaps);
    }
    return total > device.memoryLimit();
}

std::vector<VolumeField> pyramidLevelsOf(const Field& field, Interpolation downsampling, std::size_t memoryLimit,
                                         const Progress& progress) {
    const VolumeInfo& info = field.volume.info;
    std::vector<VolumeField> levels{{field.volume, field.index}};
    // The same for all fields of a size, since a colour's brightness and its three channels must have the same levels.
    const std::size_t overview = overviewVoxelsFor({.type = info.type, .channels = 4}, memoryLimit);
    std::vector<Volume> coarser;
    if (field.pyramid) {
        coarser = field.pyramid->levels;
    } else if (info.voxelCount() > overview) {
        // The host has room for the field, and very likely for a little more.
        coarser = pyramidInMemory(levels.front(), downsampling, overview,
                                  std::min(info.fieldBytes() / 6, memoryLimit / 4), progress)
                      .levels;
    }
    for (Volume& level : coarser) levels.push_back({std::move(level)});
    return levels;
}

double coarsenedEdgeOf(const VolumeInfo& placed, std::span<const VolumeField> levels, std::size_t level) {
    double longest = 0;
    const VolumeInfo& own = levels[level].volume.info;
    for (int axis = 0; axis < 3; ++axis)
        if (own.size[axis] < placed.size[axis])
            longest = std::max(longest, placed.spacing()[axis] * own.spacing()[axis]);
    return longest;
}

} // namespace voxray
