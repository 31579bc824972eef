#include "compute/filters/connected_components.hpp"

#include "compute/segmentation/grid_walk.hpp"
#include "compute/segmentation/numbering.hpp"
#include "kernels/compute/component_painting.h"

#include <limits>

namespace voxray {
namespace {

/// The union-find of connected_components.cl, for one field at a time.
class RunForest {
public:
    RunForest(Workspace& workspace, const VolumeInfo& grid)
        : workspace_(workspace), size_(grid.size), slots_(size_.x - size_.x / 2 + 1) {
        requireIndexable(grid);
        const auto perSlot = [&](ElementType type) { return workspace.array(type, {slots_, size_.y, size_.z}); };
        runs_ = perSlot(ElementType::UInt64);
        parents_ = perSlot(ElementType::UInt32);
        sizes_ = perSlot(ElementType::UInt32);
        largest_ = workspace.array(ElementType::UInt32, {2, 1, 1});
    }

    /// Finds the components of the voxels that are `wanted`.
    void join(const Array& mask, bool wanted) {
        launch("findRuns", {mask, size_.x, static_cast<int>(wanted)});
        launch("joinComponents");
    }

    void paint(Array& output, kernel::ComponentPainting painting, std::uint32_t largestHole = 0) {
        launch("paintComponents",
               {overwrites(output), bytesEachOf(output), size_.x, static_cast<int>(painting), largestHole},
               itemsPerRow());
    }

    void launch(const char* function, std::initializer_list<KernelArgument> more = {}, int items = 1) {
        std::vector<KernelArgument> arguments{slots_, overwrites(*runs_), overwrites(*parents_), overwrites(*sizes_),
                                              overwrites(*largest_)};
        arguments.insert(arguments.end(), more);
        workspace_.launchRows(
            workspace_.kernel("connected_components.cl", function, {"ITEMS_PER_ROW=" + std::to_string(itemsPerRow())}),
            {items, size_.y, size_.z}, 1, 500.0 * size_.x / items, arguments);
    }

private:
    int itemsPerRow() const { return workspace_.device().info().sharesHostMemory() ? 1 : 32; }

    Workspace& workspace_;
    glm::ivec3 size_;
    int slots_; ///< of a row: for every other voxel, and the list's end
    std::shared_ptr<Array> runs_, parents_, sizes_, largest_;
};

} // namespace

DeviceVolume describeComponents(Workspace& workspace, const DeviceVolume& mask, ComponentProperty property) {
    RunForest forest(workspace, mask.info);
    const bool wantsLargest = property == ComponentProperty::IsLargest;
    return workspace.volumeOf(holding(mask.info, ElementType::UInt32), [&](FieldIndex field, Array& output) {
        forest.join(*mask.field(field), true);
        forest.launch("measureComponents");
        if (wantsLargest) forest.launch("findLargest");
        forest.paint(output, wantsLargest ? kernel::paintIsLargest : kernel::paintValue);
    });
}

DeviceVolume labelComponents(Workspace& workspace, const DeviceVolume& mask) {
    RunForest forest(workspace, mask.info);
    return labelMapOf(workspace, mask.info, [&](FieldIndex field) {
        forest.join(*mask.field(field), true);
        const Numbering numbering = numberingOf(
            workspace, mask.info.size, [&](Array& counts) { forest.launch("countRoots", {overwrites(counts)}); });
        forest.launch("numberRoots", {*numbering.beforeRow});
        forest.paint(*numbering.labels, kernel::paintValue);
        return numbering.labels;
    });
}

DeviceVolume fillHoles(Workspace& workspace, const DeviceVolume& mask, std::optional<std::uint32_t> largestHole) {
    RunForest forest(workspace, mask.info);
    return workspace.volumeOf(holding(mask.info, ElementType::UInt8), [&](FieldIndex field, Array& output) {
        forest.join(*mask.field(field), false);
        forest.launch("measureComponents");
        forest.launch("markOpenComponents", {mask.info.size.x});
        forest.paint(output, kernel::paintFilled, largestHole.value_or(std::numeric_limits<std::uint32_t>::max() - 1));
    });
}

} // namespace voxray
