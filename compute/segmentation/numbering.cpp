#include "compute/segmentation/numbering.hpp"

#include "compute/algebra/fusion.hpp"
#include "compute/volume/nearest_element.hpp"

#include <utility>

namespace voxray {

ElementType labelTypeFor(double lowest, double highest) {
    using enum ElementType;
    for (const ElementType type : {UInt8, UInt16, Int16, UInt32, Int32, UInt64})
        if (withElementType(type, [&]<class T>(T) { return isInRangeOf<T>(lowest) && isInRangeOf<T>(highest); }))
            return type;
    return Int64;
}

Numbering numberingOf(Workspace& workspace, glm::ivec3 size, const std::function<void(Array&)>& count) {
    Array counts(ElementType::UInt32, {static_cast<std::size_t>(size.y) * size.z});
    count(counts);
    // The host must know the total to choose a type, and rows are few.
    std::uint32_t total = 0;
    for (std::uint32_t& row : counts.edit<std::uint32_t>()) total += std::exchange(row, total);
    return {std::move(counts), workspace.array(labelTypeFor(0, total), size)};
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
