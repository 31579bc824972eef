#include "app/formats/readers/zarr/zarr_levels.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/readers/arrays/array_levels.hpp"
#include "app/formats/readers/zarr/zarr_chunks.hpp"
#include "compute/pyramid/pyramid.hpp"
#include "compute/volume/computed_source.hpp"

#include <cstring>

namespace voxray {
namespace {

/// Without a translation, or without a scale, as early versions had it, a level is meant to fill the same space.
void placeLikeFinest(VolumeInfo& level, const VolumeInfo& finest) {
    const glm::dmat4 stated = glm::inverse(finest.worldFromVoxel) * level.worldFromVoxel;
    glm::dvec3 shrink(stated[0].x, stated[1].y, stated[2].z);
    const glm::dvec3 filling = glm::dvec3(finest.size) / glm::dvec3(level.size);
    const bool isScaled = glm::all(glm::lessThan(glm::abs(shrink - filling), 0.3 * filling));
    if (isScaled && glm::dvec3(stated[3]) != glm::dvec3(0)) return;
    if (!isScaled) shrink = filling;
    level.worldFromVoxel = finest.worldFromVoxel * finestFromShrunk(shrink);
}

} // namespace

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

std::vector<VoxelsOnDisk> coarserZarrLevels(ZarrStore& store, const ZarrImage& image, VolumeInfo& finest,
                                            const OpenOptions& options) {
    std::vector<VoxelsOnDisk> levels;
    for (int index = 1; index < image.levelCount() && isUsable(finest.worldFromVoxel); ++index) {
        try {
            const ZarrArray array = zarrArrayOf(image.level(store, index));
            VolumeInfo info{.type = array.type};
            const std::vector<AxisRole> roles = image.describe(index, array.shape, info);
            requireCoarser(info, levels.empty() ? finest : levels.back().volume.info);
            placeLikeFinest(info, finest);
            levels.push_back(zarrOnDisk(array, roles, info, options));
        } catch (const Error& error) {
            finest.warnings.push_back(unusedLevels(index, error));
            break;
        }
    }
    return levels;
}

} // namespace voxray
