#pragma once

#include "render/bricks/brick_rounds.hpp"
#include "render/geometry/device_geometry.hpp"
#include "render/raycaster/fingerprint.hpp"
#include "render/raycaster/light_volume_updates.hpp"

namespace cl {
class Image3D;
}

namespace voxray {

/// Soft shadows and ambient occlusion for the interactive modes. The layers become one coarse grid of optical depth,
/// from which come a volume of the sky's light and one of the key's. Each is kept until what it depends on changes, so
/// turning the camera remakes at most the last.
class LightVolumes {
public:
    /// `strips` is the tracer for kernels that work on rows of a grid.
    LightVolumes(Device device, Tracer strips) : device_(std::move(device)), strips_(strips) {}

    /// Brings the maps up to date with the passes' layers. `progress` hears of bricks that are fetched for that.
    /// Returns false if bricks have used up the budget; the next call then goes on from there.
    bool update(const RenderScene& scene, std::span<const Pass> passes, const DeviceGeometry& geometry,
                const Progress& progress, TimeBudget budget = {});
    /// Tells the layers where they lie in the maps, which may have been made at another level of detail.
    static void applyTo(const RenderScene& scene, std::span<Pass> passes);
    static void applyTo(const RenderScene& scene, kernel::Parameters& parameters);

    /// As that tracer reads them.
    KernelArgument maps(Tracer tracer) const;
    LightVolumeUpdates updateCounts() const { return updates_; }

private:
    struct Cells;
    /// How far an optical depth has come.
    struct Unfinished {
        Fingerprint of;
        int layersDone = 0;
        std::optional<BrickRounds> rounds; ///< of the next
    };

    static Cells cellsAround(const RenderScene& scene);
    void allocate(const Cells& cells, bool needsImage);
    void startWithGeometry(const RenderScene& scene, const Cells& cells, const Fingerprint& of);
    bool makeOpticalDepth(const Cells& cells, std::span<const Pass> passes, bool hasGeometry, Unfinished& work,
                          const Progress& progress, TimeBudget budget);
    void makeSkyMap(const Cells& cells);
    void makeKeyMap(const Cells& cells, const glm::dmat4& cellFromKeyCell, double widthDegrees);
    void copyToImage(int firstSlice, int slices);

    Device device_;
    Tracer strips_;
    Fingerprint shapeOf_, geometryDepthOf_, opticalDepthOf_, skyOf_, keyOf_;
    Array opticalDepth_, skyTotals_, maps_, waiting_;
    std::vector<std::uint16_t> geometryDepth_;
    std::array<Array, 2> fronts_;
    std::shared_ptr<const cl::Image3D> image_;
    Unfinished unfinished_;
    LightVolumeUpdates updates_;
};

} // namespace voxray
