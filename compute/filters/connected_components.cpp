#include "compute/filters/connected_components.hpp"

#include "compute/error.hpp"

#include <limits>

namespace voxray {

DeviceVolume describeComponents(Workspace& workspace, const DeviceVolume& mask, ComponentProperty property) {
    if (mask.info.voxelCount() >= std::numeric_limits<std::uint32_t>::max())
        throw Error("connected components can be found in at most 4 billion voxels; crop or shrink the volume first");
    const glm::ivec3 size = mask.info.size;
    const std::shared_ptr<Array> parents = workspace.array(ElementType::UInt32, size),
                                 sizes = workspace.array(ElementType::UInt32, size);
    Array largest(ElementType::UInt32, {2});
    const int wantsLargest = property == ComponentProperty::IsLargest ? 1 : 0;
    return workspace.volumeOf(holding(mask.info, ElementType::UInt32), [&](FieldIndex field, Array& output) {
        std::vector<KernelArgument> arguments{*mask.field(field), overwrites(*parents), overwrites(*sizes),
                                              overwrites(largest)};
        const auto launch = [&](const char* function) {
            workspace.launchRows(workspace.kernel("connected_components.cl", function), size, size.x, 500, arguments);
        };
        for (const char* function : {"startComponents", "joinComponents", "measureComponents", "findLargest"})
            launch(function);
        arguments.insert(arguments.end(), {overwrites(output), wantsLargest});
        launch("describeComponents");
    });
}

} // namespace voxray
