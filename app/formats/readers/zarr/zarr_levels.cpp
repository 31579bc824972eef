#include "app/formats/readers/zarr/zarr_levels.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/readers/arrays/array_levels.hpp"
#include "app/formats/readers/zarr/zarr_chunks.hpp"
#include "app/formats/readers/zarr/zarr_description.hpp"
#include "compute/volume/computed_source.hpp"

#include <cstring>

namespace voxray {

VoxelsOnDisk zarrOnDisk(const ZarrArray& array, const std::vector<AxisRole>& roles, VolumeInfo info,
                        const OpenOptions& options) {
    requireStreamableChunks(array.shape, array.chunkShape, array.storedType(), options);
    info.files = {};
    noteFiles(info, {array.node.folder});
    const auto read = [array, roles](const VoxelBox& box) {
        const ArrayBox wanted = arrayBoxOf(box, roles);
        Array stored(array.type, {static_cast<std::size_t>(productOf(wanted.size))});
        readZarrBox(array, wanted, stored.editBytes().span(), {});
        const AxisOrder& order = array.encoding.order;
        return boxOf(stored, stridesOf(inOrder(wanted.size, order), inOrder(roles, order)), {.size = box.size});
    };
    ValueRange fill;
    withElementType(array.type, [&]<class T>(T value) {
        std::memcpy(static_cast<void*>(&value), array.fillValue.constData(), sizeof value);
        if (const auto real = static_cast<double>(realValue(value)); std::isfinite(real)) fill.include(real);
    });
    const auto boundsOf = [array, roles, fill](const VoxelBox& box) {
        return storesAnyOf(array, arrayBoxOf(box, roles)) ? std::nullopt : std::optional(fill);
    };
    return {computedVolume(std::move(info), read), spatialPartOf(array.chunkShape, roles), boundsOf};
}

std::vector<VoxelsOnDisk> coarserZarrLevels(const ZarrImage& image, int first, VolumeInfo& finest,
                                            const OpenOptions& options) {
    std::vector<VoxelsOnDisk> levels;
    for (int index = first + 1; index < image.levelCount() && isUsable(finest.worldFromVoxel); ++index) {
        try {
            const ZarrArray array = zarrArrayOf(image.level(index));
            VolumeInfo info{.type = array.type};
            const std::vector<AxisRole> roles = placeZarrLevel(image, index, info);
            requireCoarser(info, levels.empty() ? finest : levels.back().volume.info);
            levels.push_back(zarrOnDisk(array, roles, info, options));
        } catch (const Error& error) {
            finest.warnings.push_back(unusedLevels(index, error));
            break;
        }
    }
    return levels;
}

} // namespace voxray
