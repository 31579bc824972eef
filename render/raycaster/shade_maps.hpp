#pragma once

#include "render/raycaster/fingerprint.hpp"
#include "render/raycaster/passes.hpp"
#include "render/raycaster/shade_work.hpp"

namespace cl {
class Image3D;
}

namespace voxray {

/// Soft shadows and ambient occlusion for the interactive modes. The layers become one coarse grid of matter, from
/// which come a map of the sky's light and one of the key's. Each is kept until what it depends on changes, so turning
/// the camera remakes at most the last.
class ShadeMaps {
public:
    /// `strips` is the tracer for kernels that work on rows of a grid.
    ShadeMaps(Device device, Tracer strips) : device_(std::move(device)), strips_(strips) {}

    /// Brings the maps up to date with the passes' matter. `progress` hears of bricks that are fetched for that.
    void update(const Scene& scene, std::span<const Pass> passes, const Progress& progress);
    /// Tells the layers where they lie in the maps, which may have been made at another coarseness.
    static void applyTo(const Scene& scene, std::span<Pass> passes);

    /// As that tracer reads them.
    KernelArgument maps(Tracer tracer) const;
    ShadeWork work() const { return work_; }

private:
    struct Cells;

    static Cells cellsAround(const Scene& scene);
    void allocate(const Cells& cells, bool needsImage);
    void makeMatter(const Cells& cells, std::span<const Pass> passes, const Progress& progress);
    void makeSkyMap(const Cells& cells);
    void makeKeyMap(const Cells& cells, const glm::dmat4& cellFromKeyCell, double widthDegrees);
    void copyToImage(int firstSlice, int slices);

    Device device_;
    Tracer strips_;
    Fingerprint shapeOf_, matterOf_, skyOf_, keyOf_;
    Array matter_, skyTotals_, maps_, waiting_;
    std::array<Array, 2> fronts_;
    std::shared_ptr<const cl::Image3D> image_;
    ShadeWork work_;
};

} // namespace voxray
