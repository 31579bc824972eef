// The geometry of measures.
#pragma once

#include "app/project/annotations.hpp"

#include <QString>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>

#include <span>

namespace voxray {

inline constexpr std::size_t maxMeasures = 10'000;
inline constexpr std::size_t maxFreehandPoints = 2'000;
inline constexpr int longestMeasureName = 200;

struct MeasureKindInfo {
    QString name; ///< in flags and scene files
    QString title;
    std::size_t points = 0; ///< the least, for a freehand region
};

/// In the order of `MeasureKind`.
std::span<const MeasureKindInfo> measureKinds();
const MeasureKindInfo& infoOf(MeasureKind kind);

constexpr bool isRegion(MeasureKind kind) {
    return kind == MeasureKind::Circle || kind == MeasureKind::Rectangle || kind == MeasureKind::Freehand;
}

/// Its name, or else its kind and its number in the list, such as "Circle 2".
QString titleOfMeasure(std::span<const Measure> measures, std::size_t index);

/// Throws `UsageError` past `maxMeasures`.
void addMeasure(Annotations& annotations, Measure measure);

/// A circle or a rectangle. `axes` are to the right and up in its plane, and of length 1.
Measure regionAbout(MeasureKind kind, glm::dvec3 centre, glm::dvec2 halfSize, const glm::dmat3& axes);

/// A region's corners in order. A circle has enough to look round.
std::vector<glm::dvec3> outlineOf(const Measure& region);

/// The mean of the points that outline it, or an angle's corner, or an arrow's tip.
glm::dvec3 centreOf(const Measure& measure);

double lengthOf(const Measure& distance);
double degreesOf(const Measure& angle);
double perimeterOf(const Measure& region);

/// A region within its plane.
class FlatRegion {
public:
    explicit FlatRegion(const Measure& region);

    /// Whether it has no area, and so no plane.
    bool isDegenerate() const { return normal_ == glm::dvec3(0); }
    glm::dvec3 origin() const { return origin_; }
    glm::dvec3 normal() const { return normal_; }
    /// Of the furthest point from the plane, as a share of the region's size.
    double warp() const { return warp_; }

    /// Where an outline crosses itself, what it encloses an odd number of times counts.
    double area() const;
    /// The stretches of the line `start + t × step`, which lies in the plane, that are inside or on the outline: the
    /// first and last `t` of each, ascending.
    std::vector<glm::dvec2> spansAlong(glm::dvec3 start, glm::dvec3 step) const;

private:
    glm::dvec3 origin_{0};
    glm::dvec3 normal_{0};
    glm::dmat3 flatFromWorld_{1}; ///< about the origin; a circle becomes the unit circle
    double areaOfUnitSquare_ = 0;
    double warp_ = 0;
    std::vector<glm::dvec2> corners_; ///< none for a circle
};

} // namespace voxray
