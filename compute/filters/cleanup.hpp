#pragma once

#include "compute/volume/value_range.hpp"

#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/vec2.hpp>

#include <memory>
#include <variant>
#include <vector>

namespace voxray {

inline constexpr std::size_t maxLassoPoints = 2000;
inline constexpr std::size_t maxZoneCentres = 300'000;
inline constexpr std::size_t maxCleanups = 500;

/// An outline that was drawn over a picture of the volume, and reaches through it along the rays.
struct Lasso {
    glm::dmat4x3 pictureFromVoxel{1}; ///< homogeneous; the last coordinate is positive in front of the eye
    std::vector<glm::dvec2> outline;  ///< what it winds around is inside
    bool hidesInside = true;

    bool operator==(const Lasso&) const = default;
};

/// Hides connected components of the foreground by their size.
struct ComponentFilter {
    std::vector<ValueRange> foreground; ///< the values that components are made of, ascending and apart
    double leastVoxels = 0;             ///< smaller components go; at 0, all but the largest

    bool operator==(const ComponentFilter&) const = default;
};

/// Hides all that lies further than a radius from each of some points, such as a model's atoms.
struct Zone {
    glm::dmat3 radiiFromVoxels{1};
    std::shared_ptr<const std::vector<glm::dvec3>> centres; ///< in voxels

    bool operator==(const Zone& other) const {
        return radiiFromVoxels == other.radiiFromVoxels && (centres == other.centres || *centres == *other.centres);
    }
};

/// One step of hiding voxels. It works on what the steps before it left.
using Cleanup = std::variant<Lasso, ComponentFilter, Zone>;

} // namespace voxray
