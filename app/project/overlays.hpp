#pragma once

namespace voxray {

struct Overlays {
    bool scaleBar = false;
    bool colourBar = false;
    bool orientation = false; ///< a cube in the 3D view, and letters at the edges of slices
    bool crosshair = false;
    bool layerNames = false;
    bool timeStamp = false;

    bool operator==(const Overlays&) const = default;
};

} // namespace voxray
