#pragma once

namespace voxray {

/// How often the optical depth grid and each light volume have been made.
struct LightVolumeUpdates {
    int opticalDepth = 0;
    int sky = 0;
    int key = 0;

    bool operator==(const LightVolumeUpdates&) const = default;
};

} // namespace voxray
