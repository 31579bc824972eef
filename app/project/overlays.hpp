#pragma once

#include <optional>

namespace voxray {

struct Overlays {
    bool scaleBar = false;
    bool colourBar = false;
    bool orientation = false; ///< a cube in the 3D view, and letters at the edges of slices
    bool crosshair = false;
    bool layerNames = false;
    bool timeStamp = false;
    bool sliceInfo = false; ///< a slice's number, position, window and level
    bool cropBox = false;   ///< where it crosses a slice
    bool captions = true;   ///< of tiles: their slices' positions, or their layers' names

    bool hasPlaneColours = false;         ///< else the crosshair has one colour
    std::optional<bool> hasBaseColourBar; ///< for an underlay among others; else only if its bar tells something
    std::optional<double> scaleBarLength; ///< else a round one that suits the picture

    bool operator==(const Overlays&) const = default;
};

} // namespace voxray
