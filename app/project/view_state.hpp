#pragma once

#include "render/scene/render_scene.hpp"

namespace voxray {

/// One of the pictures of a project.
enum class Pane { Volume, Axial, Coronal, Sagittal, Unrolled };

constexpr bool isSlice(Pane pane) {
    return pane != Pane::Volume && pane != Pane::Unrolled;
}

/// Which of them are shown: one, the first four, or the unrolled surface with its slice and the 3D view.
enum class Layout { Volume, Axial, Coronal, Sagittal, Four, Curved, Unrolled };

constexpr bool isDivided(Layout layout) {
    return layout == Layout::Four || layout == Layout::Curved;
}

/// Three slices at right angles, which meet in the crosshair and share their scale.
struct Slices {
    glm::dvec3 crosshair{0};
    glm::dvec3 centre{0};  ///< shows in the middle of each
    double halfHeight = 1; ///< of what each covers
    glm::dvec3 tiltDegrees{0};
    double thickness = 0;
    Mode slabMode = Mode::Maximum;

    bool operator==(const Slices&) const = default;
};

/// A swept surface, and how it is shown when unrolled.
struct Curved {
    Sweep sweep;
    double thickness = 0;
    Mode slabMode = Mode::Average;
    double zoom = 1;      ///< at 1 it fits its pane
    glm::dvec2 centre{0}; ///< what shows in the pane's middle, to the right and up from the surface's

    bool operator==(const Curved&) const = default;
};

/// Where the user looks, and when. `viewOf` makes each pane's view from it.
struct Views {
    Camera camera; ///< of the 3D view
    Slices slices;
    Curved curved;
    Layout layout = Layout::Volume;
    int timepoint = 0;

    bool operator==(const Views&) const = default;
};

} // namespace voxray
