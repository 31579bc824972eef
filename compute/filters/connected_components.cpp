#include "compute/filters/connected_components.hpp"

#include "compute/error.hpp"

#include <limits>

namespace voxray {

DeviceVolume describeComponents(Workspace& workspace, const DeviceVolume& mask, ComponentProperty property) {
    if (mask.info.voxelCount() >= std::numeric_limits<std::uint32_t>::max())
        throw Error("connected components can be found in at most 4 billion voxels; crop or shrink the volume first");
    const glm::ivec3 size = mask.info.size;
    const int slots = size.x - size.x / 2 + 1; // for every other voxel, and the list's end
    const auto perSlot = [&](ElementType type) { return workspace.array(type, {slots, size.y, size.z}); };
    const std::shared_ptr<Array> runs = perSlot(ElementType::UInt64), parents = perSlot(ElementType::UInt32),
                                 sizes = perSlot(ElementType::UInt32);
    Array largest(ElementType::UInt32, {2});
    const int wantsLargest = property == ComponentProperty::IsLargest ? 1 : 0;
    const int itemsPerRow = workspace.device().info().sharesHostMemory() ? 1 : 32;
    const auto launch = [&](const char* function, int items, std::initializer_list<KernelArgument> more) {
        std::vector<KernelArgument> arguments{slots, overwrites(*runs), overwrites(*parents), overwrites(*sizes),
                                              overwrites(largest)};
        arguments.insert(arguments.end(), more);
        workspace.launchRows(
            workspace.kernel("connected_components.cl", function, {"ITEMS_PER_ROW=" + std::to_string(itemsPerRow)}),
            {items, size.y, size.z}, 1, 500.0 * size.x / items, arguments);
    };
    return workspace.volumeOf(holding(mask.info, ElementType::UInt32), [&](FieldIndex field, Array& output) {
        launch("findRuns", 1, {*mask.field(field), size.x});
        launch("joinComponents", 1, {});
        launch("measureComponents", 1, {});
        if (wantsLargest != 0) launch("findLargest", 1, {});
        launch("describeComponents", itemsPerRow, {overwrites(output), size.x, wantsLargest});
    });
}

} // namespace voxray
