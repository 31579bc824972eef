#pragma once

#include "compute/device/tracer.hpp"
#include "kernels/render/parameters.h"
#include "render/frame.hpp"
#include "render/geometry/device_geometry.hpp"

namespace voxray {

/// The lit surfaces of geometry that the pixels of a region see, from front to back. The volumes are drawn in the
/// intervals before them.
class SurfaceStack {
public:
    struct Tracing {
        const Device& device;
        Tracer tracer;
        const DeviceGeometry& geometry;
        kernel::Parameters world; ///< with its region, and its place in the light volumes
        const KernelArgument* lightVolumes = nullptr;
    };

    /// `hasVolumes` if any is to be drawn between them.
    void trace(const RenderScene& scene, const Tracing& tracing, bool hasVolumes);

    int count() const { return count_; }
    /// Whether the volumes end at them. On a slice they lie over all.
    bool limitsVolumes() const { return join_ != Join::Over; }
    const Array& surfaces() const { return surfaces_; }

    /// Puts the volumes of an interval, if there are any, and then its surface behind what the frame has of the
    /// intervals before.
    void addInterval(const Device& device, int interval, const Frame* volumes, Frame& frame) const;

private:
    enum class Join { Behind, Add, Over };

    int count_ = 0;
    Join join_ = Join::Behind;
    Array surfaces_;
};

} // namespace voxray
