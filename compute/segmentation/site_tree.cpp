#include "compute/segmentation/site_tree.hpp"

#include "compute/segmentation/grid_walk.hpp"

namespace voxray {

SiteTree::SiteTree(Workspace& workspace, const VolumeInfo& grid, const Array& weights)
    : workspace_(workspace), size_(grid.size), metric_(GridMetric(grid).inUnits) {
    constexpr int leafSide = 4, intsInNode = 12;
    std::vector<glm::ivec3> sizes{divideRoundingUp(size_, glm::ivec3(leafSide))};
    while (sizes.back() != glm::ivec3(1)) sizes.push_back((sizes.back() + 1) / 2);
    std::vector<std::int32_t> levels;
    int count = 0;
    for (const glm::ivec3& size : sizes) {
        levels.insert(levels.end(), {size.x, size.y, size.z, count});
        count += size.x * size.y * size.z;
    }
    levels_ = Array::copyOf(std::span(levels), {4, sizes.size()});
    nodes_ = workspace.array(ElementType::Int32, {intsInNode, count, 1});
    workspace.launchRows(kernelNamed("gatherLeaves"), sizes.front(), 1, 5000,
                         {weights, size_.x, size_.y, size_.z, overwrites(*nodes_)});
    for (int level = 1; level < std::ssize(sizes); ++level)
        workspace.launchRows(kernelNamed("gatherLevel"), sizes[level], 1, 1000, {levels_, level, updates(*nodes_)});
}

void SiteTree::search(const char* function, std::initializer_list<KernelArgument> more) const {
    const int top = static_cast<int>(levels_.shape()[1]) - 1;
    std::vector<KernelArgument> arguments{*nodes_, levels_, top, metric_};
    arguments.insert(arguments.end(), more);
    workspace_.launchRows(kernelNamed(function), size_, workspace_.rowLanes(), 20000, arguments);
}

KernelName SiteTree::kernelNamed(const char* function) const {
    // The stack's size is fixed when the kernel is compiled, and few volumes need the larger one.
    const bool isDeep = levels_.shape()[1] > 12;
    return workspace_.kernel("site_tree.cl", function, {isDeep ? "MOST_LEVELS=30" : "MOST_LEVELS=12"},
                             workspace_.rowLanes());
}

} // namespace voxray
