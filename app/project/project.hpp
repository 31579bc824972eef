#pragma once

#include "app/project/keyframe.hpp"

namespace voxray {

inline constexpr std::size_t maxLayers = 64;
inline constexpr std::size_t maxKeyframes = 1000;
inline constexpr std::size_t maxClipPlanes = 6;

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
/// Of those that have voxels, if any has.
std::size_t lastVisibleLayerOf(const Project& project);

/// Maps fractions of the world's grid, as the crop box is given in, to world space.
glm::dmat4 worldFromCropFractions(const Project& project);

/// The clip planes, and those faces of the crop box that are moved in. Normals are of length 1.
std::vector<ClipPlane> cuttingPlanesOf(const Project& project);

} // namespace voxray
