#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>
#include <vector>

namespace voxray {

/// With (a, b, w) = P (x, y, z, 1) in world millimetres, the column is a / w and the row b / w. Pixel centres are
/// integers. Its scale and sign do not matter. Parallel rays have a third row of (0, 0, 0, 1).
using ProjectionMatrix = glm::dmat4x3;

/// One for each view; none for a view that is to be skipped.
using ScanGeometry = std::vector<std::optional<ProjectionMatrix>>;

bool isParallel(const ProjectionMatrix& matrix);

/// Where the rays of a cone meet.
glm::dvec3 sourceOf(const ProjectionMatrix& matrix);

/// Scaled so that w is the depth in millimetres, and positive at `object`; or 1, for parallel rays.
ProjectionMatrix normalised(const ProjectionMatrix& matrix, glm::dvec3 object);

/// How far apart the rays of neighbouring columns, and rows, pass a point.
glm::dvec2 pixelSizeAt(const ProjectionMatrix& matrix, glm::dvec3 point);

/// Throws `Error`, which names the view, if a matrix is degenerate or of another kind than the rest, or there is none.
void requireSound(const ScanGeometry& geometry);

inline const glm::dmat3 swappedPixelAxes({0, 1, 0}, {1, 0, 0}, {0, 0, 1});

/// The same rays, with the pixels counted otherwise.
ScanGeometry withPixelsMapped(ScanGeometry geometry, const glm::dmat3& newFromOld);
ScanGeometry withPixelsShifted(const ScanGeometry& geometry, glm::dvec2 shift);

/// A scanner that turns about the z axis. At 0° its source is in front (−y), columns run along x, and rows run down.
struct CircularScanner {
    std::optional<double> sourceToAxisMm; ///< none for parallel rays
    double sourceToDetectorMm = 0;
    glm::ivec2 detector{1};
    glm::dvec2 pixelMm{1};
    glm::dvec3 isocentre{0};
    glm::dvec2 detectorShiftMm{0}; ///< of its middle from the central ray, to the right and up
    double axisShiftMm = 0;        ///< to the right of that ray
    double rollDegrees = 0;        ///< leans the axis's top to the right
    double tiltDegrees = 0;        ///< leans it towards the source
    double pitchMm = 0;            ///< by which the source rises in a turn, about the isocentre's height
};

/// Seen from above, the source goes counter-clockwise as the angle grows.
ScanGeometry circularGeometry(const CircularScanner& scanner, int views, double startDegrees, double stepDegrees);

} // namespace voxray
