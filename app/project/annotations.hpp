#pragma once

#include "app/project/overlays.hpp"

#include <glm/vec3.hpp>

#include <string>
#include <vector>

namespace voxray {

/// Each is given by points alone, so it follows any change of coordinates.
enum class MeasureKind {
    Distance,  ///< its two ends
    Angle,     ///< an end, the corner and the other end
    Circle,    ///< its centre, and the ends of two radii at right angles
    Rectangle, ///< its centre, and the middles of two sides that meet
    Freehand,  ///< the corners of a flat polygon
    Point,
    Text,
    Arrow ///< its tail and its tip
};

/// Something that the user has drawn in world space. It is a range of its points.
struct Measure {
    MeasureKind kind = MeasureKind::Distance;
    std::vector<glm::dvec3> points;
    std::string name; ///< the user's own words; may be empty

    auto begin() { return points.begin(); }
    auto end() { return points.end(); }
    std::size_t size() const { return points.size(); }
    glm::dvec3& operator[](std::size_t index) { return points[index]; }
    const glm::dvec3& operator[](std::size_t index) const { return points[index]; }

    bool operator==(const Measure&) const = default;
};

/// What is painted over the views.
struct Annotations {
    std::vector<Measure> measures;
    Overlays overlays;
    bool showsRegionValues = true; ///< beside each region

    bool operator==(const Annotations&) const = default;
};

} // namespace voxray
