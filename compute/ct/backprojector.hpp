#pragma once

#include "compute/ct/padded_detector.hpp"
#include "compute/device/tracer.hpp"

namespace cl {
class Image2DArray;
}

namespace voxray {

/// Adds filtered views into a volume on the device.
class Backprojector {
public:
    /// For a box of the grid. With `masks`, what is outside the field of view is 0 and costs nothing. Without a tracer
    /// it takes the fastest.
    Backprojector(const Device& device, const Orbit& orbit, const PaddedDetectorPlan& plan, const VolumeInfo& grid,
                  const VoxelBox& box, bool masks, std::optional<Tracer> tracer = {});

    /// Queues the views from `first` on, as `ViewFilter` gives them.
    void add(const Array& columns, int first, int count);

    /// The sum so far, times `scale`.
    Volume volume(double scale = 1) const;

private:
    KernelName kernel(const char* function) const;

    Device device_;
    const PaddedDetectorPlan& plan_;
    VolumeInfo grid_; // the box
    Tracer tracer_;
    glm::ivec3 axes_;   // the grid's, with the one nearest to the rotation axis last
    glm::ivec3 extent_; // along those, the last in runs
    glm::ivec4 origin_;
    glm::dmat4 worldFromPermuted_;
    kernel::FieldOfView field_;
    std::shared_ptr<const cl::Image2DArray> image_;
    Array sums_;
    bool isEmpty_ = true;
};

} // namespace voxray
