#pragma once

#include "compute/ct/geometry.hpp"
#include "compute/volume/value_range.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

enum class Trajectory {
    Circle, ///< or an arc of one
    Helix,  ///< or another path on a cylinder, such as a saddle
    Other   ///< such as laminography; such an orbit has no angles, fan or coverage
};

/// Rows that follow each other.
struct Band {
    int first = 0;
    int count = 0;

    int end() const { return first + count; }
};

/// Those from `first` to `end` that `all` has, and at least one.
Band bandWithin(Band all, int first, int end);

/// How the rotation axis shows on the detector, on average.
struct AxisLine {
    glm::dvec2 pixel{0}; ///< at the source's height
    double columnsPerRow = 0;
};

/// How often the lines through the object are measured, which decides the weights.
enum class Coverage {
    Twice,     ///< a whole turn
    ShortArc,  ///< half a turn and the fan
    Displaced, ///< a whole turn, with a detector that covers little more than half of the object
    Once       ///< parallel rays, over less than a whole turn
};

struct OrbitView {
    int index = 0; ///< among the projections
    /// Normalised, and with its first two rows swapped if the orbit `isTransposed`: u runs across the axis.
    ProjectionMatrix pixelFromWorld{1};
    glm::dvec3 inwards{0}; ///< from the source towards the axis
    double radius = 0;     ///< between them; 0 for parallel rays
    double height = 0;     ///< of the source, along the axis
    double angle = 0;      ///< counter-clockwise about the axis, from the start of the arc
    double share = 0;      ///< the angle that it stands for
};

/// What a set of matrices says about the scan. Lengths are in millimetres.
struct Orbit {
    Trajectory trajectory = Trajectory::Circle;
    bool isParallel = false;
    bool isTransposed = false; ///< whether the axis lies along the detector's rows
    glm::ivec2 detector{1};    ///< along u and v
    glm::dvec3 centre{0};      ///< on the axis, in the plane of the sources
    glm::dvec3 axis{0, 0, 1};
    std::vector<OrbitView> views; ///< in the order of the projections
    double arc = 0;
    Coverage coverage = Coverage::Twice;
    ValueRange fan; ///< the angles to the axis that all views cover; of parallel rays, the distances from it

    // What all views see or, of a helix, half a turn of them.
    double fieldRadius = 0;
    ValueRange heights;      ///< on the axis, from the centre
    glm::dvec2 narrowing{0}; ///< by how much the bottom and the top close in, for each step away from the axis
    glm::dvec2 pixelAtAxis{1};

    Notices warnings;
    Notices warningsOfFdk; ///< which other methods are free of

    /// The pixel at which a view sees the ray at that place in the fan, which passes the axis that far above the
    /// source.
    glm::dvec2 pixelOfRay(const OrbitView& view, double fanPlace, double height = 0) const;
    /// A pixel's ray in the view's frame: towards the axis, across it and along it. Of parallel rays, where it passes.
    glm::dmat3 rayFromPixel(const OrbitView& view) const;
    /// Where a pixel is stored in a view.
    std::size_t offsetOf(std::size_t u, std::size_t v) const {
        return isTransposed ? u * detector.y + v : v * detector.x + u;
    }
    AxisLine axisLine() const;
    double axisColumn() const { return axisLine().pixel.x; }
    /// Positive if it leans to higher columns towards the first row.
    double axisTiltDegrees() const;
    /// The axis is z.
    glm::dmat4 worldFromOrbit() const;
};

/// Throws `Error` if the views go round no axis.
Orbit orbitOf(const ScanGeometry& geometry, glm::ivec2 detector);

/// Nothing for a circle.
std::optional<std::string> obstacleToFdk(const Orbit& orbit);

/// Such as "110 cone-beam views over 218°".
std::string describeViews(const Orbit& orbit);
/// Such as "with Parker weights for a short scan".
std::string describeWeights(const Orbit& orbit);

/// Covers the field of view, with voxels of that size or number, or else as fine as the detector's pixels.
VolumeInfo gridFor(const Orbit& orbit, std::optional<glm::dvec3> spacing = {}, std::optional<glm::ivec3> size = {});

} // namespace voxray
