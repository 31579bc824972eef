#include "compute/segmentation/numbering.hpp"

#include "compute/algebra/fusion.hpp"
#include "compute/volume/nearest_element.hpp"

namespace voxray {

ElementType labelTypeFor(double lowest, double highest) {
    using enum ElementType;
    for (const ElementType type : {UInt8, UInt16, Int16, UInt32, Int32, UInt64})
        if (withElementType(type, [&]<class T>(T) { return isInRangeOf<T>(lowest) && isInRangeOf<T>(highest); }))
            return type;
    return Int64;
}

Numbering numberingOf(Workspace& workspace, glm::ivec3 size, const std::function<void(Array&)>& count) {
    std::shared_ptr<Array> counts = workspace.array(ElementType::UInt32, {size.y, size.z, 1});
    count(*counts);
    const std::shared_ptr<Array> total = workspace.array(ElementType::UInt32, glm::ivec3(1));
    const Device& device = workspace.device();
    const KernelName scan = workspace.kernel("scan.cl", "scan");
    const std::size_t items = workspace.groupItems(scan);
    device.launch(scan, {{items, 1, 1}, {items, 1, 1}},
                  {updates(*counts), static_cast<std::uint32_t>(counts->size()), overwrites(*total)});
    return {std::move(counts), workspace.array(labelTypeFor(0, total->read<std::uint32_t>()[0]), size)};
}

DeviceVolume labelMapOf(Workspace& workspace, const VolumeInfo& grid,
                        const std::function<std::shared_ptr<const Array>(FieldIndex)>& labelsOf) {
    DeviceVolume map{holding(grid, ElementType::UInt8)};
    map.info.semantics.content = Content::Labels;
    map.info.isColour = false;
    for (const FieldIndex index : fieldsOf(grid)) {
        const ElementType type = map.fields.emplace_back(labelsOf(index))->type();
        if (sizeInBytes(type) >= sizeInBytes(map.info.type)) map.info.type = type;
    }
    VolumeInfo one = map.info;
    one.channels = one.timepoints = 1;
    for (std::shared_ptr<const Array>& field : map.fields)
        if (field->type() != one.type)
            field = store(workspace, one, {Term::stored({holding(one, field->type()), {field}})}).fields.front();
    return map;
}

} // namespace voxray
