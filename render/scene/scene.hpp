#pragma once

#include "render/scene/camera.hpp"
#include "render/scene/layer.hpp"
#include "render/scene/lighting.hpp"
#include "render/scene/sweep.hpp"

#include <glm/vec4.hpp>

namespace voxray {

enum class Mode { Composite, Maximum, Minimum, Average, Isosurface, Cinematic };

/// Whether the transfer function says what matter there is.
constexpr bool showsTransfer(Mode mode) {
    return mode == Mode::Composite || mode == Mode::Cinematic;
}

constexpr bool isProjection(Mode mode) {
    return mode == Mode::Maximum || mode == Mode::Minimum || mode == Mode::Average;
}

/// Removes the side that its normal points to.
struct ClipPlane {
    glm::dvec3 point{0};
    glm::dvec3 normal{0, 0, 1};

    bool operator==(const ClipPlane&) const = default;
};

inline constexpr std::size_t maxClipPlanes = 6;

struct Cuts {
    // The crop box, in fractions of the first layer's extent along its own axes.
    glm::dvec3 cropFrom{0};
    glm::dvec3 cropTo{1};
    std::vector<ClipPlane> planes;
    bool showData = true; ///< cover the cut faces with the slice that lies there

    bool operator==(const Cuts&) const = default;
};

/// One of the pictures of a scene.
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

/// Two points in world space are a distance, and three an angle at the second.
using Measure = std::vector<glm::dvec3>;

struct Overlays {
    bool scaleBar = false;
    bool colourBar = false;
    bool orientation = false; ///< a cube in the 3D view, and letters at the edges of slices
    bool crosshair = false;
    bool layerNames = false;
    bool timeStamp = false;

    bool operator==(const Overlays&) const = default;
};

inline constexpr std::size_t maxLayers = 64;
inline constexpr std::size_t maxKeyframes = 1000;

/// All that a picture depends on but its size. A plain value, cheap to copy.
struct Scene {
    std::vector<Layer> layers; ///< the first gives the unit of length
    Camera camera;
    Mode mode = Mode::Composite;
    double stepInVoxels = 0.5; ///< in the shortest voxel edge of any layer
    bool isShaded = true;
    Lighting lighting;
    Photography photography;
    glm::vec4 background{0, 0, 0, 1}; ///< with straight alpha
    Cuts cuts;
    int timepoint = 0;
    Curved curved;
    bool isUnrolled = false; ///< rays cross the swept surface along its normals, instead of leaving the camera

    // The renderer reads none of the following: see `sceneOfPane`.
    double secondsPerTimepoint = 0; ///< 0 if unknown
    Layout layout = Layout::Volume;
    Slices slices;
    std::vector<Measure> measures;
    Overlays overlays;
    std::vector<Scene> keyframes; ///< which have none of their own

    int timepoints() const;

    bool operator==(const Scene&) const = default;
};

/// A sphere around all layers, hidden ones too, and their finest detail.
struct Extent {
    glm::dvec3 centre{0};
    double radius = 1;
    double shortestEdge = 1;
};

Extent extentOf(const Scene& scene);

/// Maps fractions of the first layer's extent, as the crop box is given in, to world space.
glm::dmat4 worldFromCropFractions(const Scene& scene);

/// The clip planes, and those faces of the crop box that are moved in. Normals are of length 1.
std::vector<ClipPlane> cuttingPlanesOf(const Scene& scene);

} // namespace voxray
