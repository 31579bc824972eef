#pragma once

#include "render/scene/render_scene.hpp"

namespace voxray {

/// One of the pictures of a project.
enum class Pane { Volume, Axial, Coronal, Sagittal, Unrolled };

constexpr bool isSlice(Pane pane) {
    return pane != Pane::Volume && pane != Pane::Unrolled;
}

/// Which of them are shown: one, the first four, the unrolled surface with its slice and the 3D view, or many slices.
enum class Layout { Volume, Axial, Coronal, Sagittal, Four, Curved, Unrolled, Mosaic };

constexpr bool isDivided(Layout layout) {
    return layout == Layout::Four || layout == Layout::Curved || layout == Layout::Mosaic;
}

/// Three slices at right angles, which meet in the crosshair and share their scale.
struct Slices {
    glm::dvec3 crosshair{0};
    glm::dvec3 centre{0};  ///< shows in the middle of each
    double halfHeight = 1; ///< of what each covers
    glm::dvec3 tiltDegrees{0};
    double thickness = 0;
    Mode slabMode = Mode::Maximum;
    bool areAsAcquired = false;   ///< before the tilt, they lie as the world's grid does, and not along its axes
    bool areNeurological = false; ///< the patient's left is on the left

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

/// Parallel slices, each in a tile of its own.
struct Mosaic {
    Pane plane = Pane::Axial;
    int count = 12;
    std::optional<int> columns;     ///< else as many as make the tiles largest
    std::optional<glm::dvec2> span; ///< the first and the last slice's coordinate; else they spread over the content
    bool has3d = false;

    bool operator==(const Mosaic&) const = default;
};

/// How the layers are kept apart: in tiles of their own, or in parts of each picture.
enum class Split { None, Channels, SideBySide, Checkerboard, Swipe };

struct Comparison {
    Split split = Split::None;
    int checkers = 6;             ///< down a picture
    double swipe = 0.5;           ///< of its width
    bool hasGreyChannels = false; ///< in their own tiles; the merge keeps its colours

    bool operator==(const Comparison&) const = default;
};

/// Where the user looks, and when. `viewOf` makes each pane's view from it.
struct Views {
    Camera camera; ///< of the 3D view
    Slices slices;
    Curved curved;
    Layout layout = Layout::Volume;
    int timepoint = 0;
    Mosaic mosaic;
    Comparison comparison;

    bool operator==(const Views&) const = default;
};

} // namespace voxray
