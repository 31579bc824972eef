#pragma once

#include "render/frame.hpp"
#include "render/raycaster/device_cache.hpp"

namespace voxray {

/// One field as a launch sees it.
struct Slot {
    const DeviceField* field = nullptr;
    DeviceClassification* classification = nullptr;
    kernel::Parameters parameters{};
    std::array<glm::vec3, kernel::paletteKnots> palette{};
    ChannelPack* pack = nullptr; ///< that it shares with its neighbours, if the launch reads it from there
};

/// One launch over the picture, and how its result joins what the launches before it drew.
struct Pass {
    std::string trace;       ///< the mode's function
    std::vector<Slot> slots; ///< the layers, then the fields of their colours
    int layerCount = 1;
    Blending blending;
    bool isUnrolled = false;
    std::size_t mostArgumentBytes = 0; ///< of a kernel on the device
};

// A scene in bricks can be drawn at level of detail n: from the pyramid levels whose voxels are up to 2^n times the
// shortest edge.

/// The finest level of detail at which the scene is drawn without bricks, from its fields' overviews. 0 if it needs
/// none.
int overviewOf(const RenderScene& scene, DeviceCache& cache, const Progress& progress);

/// With the longer steps that suit the level of detail.
RenderScene withStepsFor(RenderScene scene, int levelOfDetail);

/// Compositing is one pass through all layers. In the other modes, no layer hides a part of another, so each is a pass.
/// Those of the layers that show through others come again, last.
/// Throws `Error` if there are more than a pass can hold.
std::vector<Pass> passesOf(const RenderScene& scene, DeviceCache& cache, const Progress& progress,
                           int levelOfDetail = 0);

/// Whether the frame is final as its rays end. Told without the device, so a layer of colour counts as several even as
/// an isosurface.
bool takesOnePass(const RenderScene& scene);

} // namespace voxray
