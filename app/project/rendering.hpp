#pragma once

#include "render/scene/render_scene.hpp"

namespace voxray {

/// How the 3D view is drawn. Slices take only the step and the background.
struct Rendering {
    Mode mode = Mode::Composite;
    double stepInVoxels = 0.5; ///< in the shortest voxel edge of any layer
    bool isShaded = true;
    Lighting lighting;
    CinematicSettings cinematic;
    glm::vec4 background{0, 0, 0, 1}; ///< with straight alpha
    bool hasSilhouettes = false;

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

} // namespace voxray
