#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// Of all voxels of one label, connected or not. Places and lengths are in world space.
struct ObjectShape {
    std::uint32_t index = 0;  ///< its label's
    bool touchesEdge = false; ///< of the grid, along an axis of more than one voxel
    double voxels = 0;
    double volume = 0;
    double area = 0; ///< of a smooth surface around them, and never less than a ball's of that volume
    /// Only in a map of one slice, whose objects are plane figures: `area`, the axes and the diameter are then theirs.
    double perimeter = NAN;
    glm::dvec3 centroid{0};
    glm::dvec3 axes{0};      ///< the whole lengths, descending, of the ellipsoid with their centres' covariance
    glm::dvec3 direction{0}; ///< of the first of those
    glm::dvec3 low{0};       ///< the least coordinates of the voxels' corners
    glm::dvec3 high{0};
    glm::ivec3 innerVoxel{0}; ///< one of its own, which the centroid's need not be

    /// Of the ball with its volume.
    double diameter() const;
    /// That ball's area over its own (Wadell).
    double sphericity() const;
    /// Of a plane figure: its area over that of the circle with its perimeter.
    double circularity() const;
    bool isPlanar() const { return !std::isnan(perimeter); }
};

/// Of each label that has voxels, but for the background, ascending by index. The field holds `labelCount` indices.
std::vector<ObjectShape> shapesOfLabels(const VolumeField& indices, std::size_t labelCount, std::size_t background,
                                        const Progress& progress = {});

} // namespace voxray
