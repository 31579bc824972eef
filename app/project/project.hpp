#pragma once

#include "app/project/layer.hpp"
#include "app/project/shared.hpp"

namespace voxray {

inline constexpr std::size_t maxLayers = 64;
inline constexpr std::size_t maxKeyframes = 1000;
inline constexpr std::size_t maxClipPlanes = 6;

/// The space in which all layers lie.
struct World {
    LayerId anchor{}; ///< the layer whose grid the crop box and the steps through slices follow
    std::string unit; ///< of length; empty if it is not known
    bool hasOrientation = false;
    ReferenceSpace space = ReferenceSpace::Unknown;
    double secondsPerTimepoint = 0; ///< 0 if it is not known

    QString unitText() const { return QString::fromStdString(unit); }

    bool operator==(const World&) const = default;
};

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

/// How the 3D view is drawn. Slices take only the step and the background.
struct Rendering {
    Mode mode = Mode::Composite;
    double stepInVoxels = 0.5; ///< in the shortest voxel edge of any layer
    bool isShaded = true;
    Lighting lighting;
    CinematicSettings cinematic;
    glm::vec4 background{0, 0, 0, 1}; ///< with straight alpha

    bool operator==(const Rendering&) const = default;
};

struct Cuts {
    // The crop box, in fractions of the world's grid along its own axes.
    glm::dvec3 cropFrom{0};
    glm::dvec3 cropTo{1};
    std::vector<ClipPlane> planes;
    bool showData = true; ///< cover the cut faces with the slice that lies there

    bool operator==(const Cuts&) const = default;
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

/// What is painted over the views.
struct Annotations {
    std::vector<Measure> measures;
    Overlays overlays;

    bool operator==(const Annotations&) const = default;
};

/// A state that a movie passes through. It holds only the parts that differ from the keyframe before, and shares the
/// rest, so that removing that one changes nothing here.
struct Keyframe {
    Shared<World> world;
    std::vector<Shared<Layer>> layers;
    Shared<Views> views;
    Shared<Rendering> rendering;
    Shared<Cuts> cuts;
    Shared<Annotations> annotations;

    bool operator==(const Keyframe&) const = default;
};

/// All that the user works on. A plain value, and cheap to copy, since copies share their voxels.
struct Project {
    World world;
    std::vector<Layer> layers;
    Views views;
    Rendering rendering;
    Cuts cuts;
    Annotations annotations;
    std::vector<Keyframe> keyframes;

    int timepoints() const;

    bool operator==(const Project&) const = default;
};

/// Gives each an id. The first layer of a project gives it its world. Throws `Error` past `maxLayers`.
void addLayers(Project& project, std::vector<Layer> layers);
Project projectOf(std::vector<Layer> layers);

/// Null if there is none of that id.
const Layer* findLayer(const Project& project, LayerId id);

/// The world takes that layer's grid, unit and space. No coordinate changes.
void anchorWorld(Project& project, const Layer& layer);

// These need a layer.
const Layer& anchorOf(const Project& project);
VolumeInfo gridOf(const Project& project);
std::size_t lastVisibleLayerOf(const Project& project);

/// Maps fractions of the world's grid, as the crop box is given in, to world space.
glm::dmat4 worldFromCropFractions(const Project& project);

/// The clip planes, and those faces of the crop box that are moved in. Normals are of length 1.
std::vector<ClipPlane> cuttingPlanesOf(const Project& project);

} // namespace voxray
