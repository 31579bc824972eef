#pragma once

#include "compute/algebra/workspace.hpp"
#include "compute/segmentation/grid_metric.hpp"

namespace voxray {

/// An octree over the voxels of one field whose weight is above 0. See kernels/compute/site_tree.cl.
class SiteTree {
public:
    /// The weights are floats.
    SiteTree(Workspace& workspace, const VolumeInfo& grid, const Array& weights);

    /// Launches one of that file's searches for all voxels.
    void search(const char* function, std::initializer_list<KernelArgument> more) const;

private:
    KernelName kernelNamed(const char* function) const;

    Workspace& workspace_;
    glm::ivec3 size_;
    kernel::Metric metric_;
    Array levels_; ///< for each, from the leaves up: its size in nodes, and the index of its first
    std::shared_ptr<Array> nodes_;
};

} // namespace voxray
