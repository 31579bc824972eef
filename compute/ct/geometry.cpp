#include "compute/ct/geometry.hpp"

#include "compute/error.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_access.hpp>

#include <string>

namespace voxray {
namespace {

bool isDegenerate(const ProjectionMatrix& matrix) {
    const glm::dvec3 first = glm::row(matrix, 0), second = glm::row(matrix, 1), third = glm::row(matrix, 2);
    for (int column = 0; column < 4; ++column)
        if (!std::isfinite(glm::length(matrix[column]))) return true;
    const glm::dvec3 across = glm::cross(glm::normalize(first), glm::normalize(second));
    if (isParallel(matrix)) return matrix[3][2] == 0 || !(glm::length(across) > 1e-6);
    return !(std::abs(glm::dot(across, glm::normalize(third))) > 1e-6);
}

} // namespace

bool isParallel(const ProjectionMatrix& matrix) {
    return glm::length(glm::dvec3(glm::row(matrix, 2))) <= 1e-12 * std::abs(matrix[3][2]);
}

glm::dvec3 sourceOf(const ProjectionMatrix& matrix) {
    return -(glm::inverse(glm::dmat3(matrix)) * matrix[3]);
}

ProjectionMatrix normalised(const ProjectionMatrix& matrix, glm::dvec3 object) {
    if (isParallel(matrix)) return matrix / matrix[3][2];
    return matrix / std::copysign(glm::length(glm::dvec3(glm::row(matrix, 2))), (matrix * glm::dvec4(object, 1)).z);
}

glm::dvec2 pixelSizeAt(const ProjectionMatrix& matrix, glm::dvec3 point) {
    const glm::dvec3 shown = matrix * glm::dvec4(point, 1), deeper = glm::row(matrix, 2);
    const auto along = [&](int axis) {
        return std::abs(shown.z) / glm::length(glm::dvec3(glm::row(matrix, axis)) - shown[axis] / shown.z * deeper);
    };
    return {along(0), along(1)};
}

void requireSound(const ScanGeometry& geometry) {
    const ProjectionMatrix* first = nullptr;
    for (std::size_t index = 0; index < geometry.size(); ++index) {
        if (!geometry[index]) continue;
        const std::string view = "view " + std::to_string(index + 1);
        if (isDegenerate(*geometry[index]))
            throw Error("the matrix of " + view + " is degenerate; correct it, or fill it with NaN to skip that view");
        if (first == nullptr) first = &*geometry[index];
        if (isParallel(*first) != isParallel(*geometry[index]))
            throw Error(view + " and those before it mix parallel rays and cones");
    }
    if (first == nullptr) throw Error("no view has a matrix");
}

ScanGeometry withPixelsMapped(ScanGeometry geometry, const glm::dmat3& newFromOld) {
    for (std::optional<ProjectionMatrix>& matrix : geometry)
        if (matrix) matrix = newFromOld * *matrix;
    return geometry;
}

ScanGeometry withPixelsShifted(const ScanGeometry& geometry, glm::dvec2 shift) {
    return withPixelsMapped(geometry, {{1, 0, 0}, {0, 1, 0}, {shift, 1}});
}

ScanGeometry circularGeometry(const CircularScanner& scanner, int views, double startDegrees, double stepDegrees) {
    // In the scanner's own frame, the central ray runs along y through the origin.
    const glm::dvec2 scale = (scanner.sourceToAxisMm ? scanner.sourceToDetectorMm : 1) / scanner.pixelMm;
    const glm::dvec2 middle =
        glm::dvec2(scanner.detector - 1) / 2.0 - glm::dvec2(1, -1) * scanner.detectorShiftMm / scanner.pixelMm;
    const glm::dvec3 central(middle, 1);
    const ProjectionMatrix pixelFromScanner({scale.x, 0, 0}, scanner.sourceToAxisMm ? central : glm::dvec3(0),
                                            {0, -scale.y, 0}, central * scanner.sourceToAxisMm.value_or(1));
    glm::dmat4 scannerFromStage = glm::translate(glm::dmat4(1), {scanner.axisShiftMm, 0, 0});
    scannerFromStage = glm::rotate(scannerFromStage, glm::radians(scanner.tiltDegrees), {1, 0, 0});
    scannerFromStage = glm::rotate(scannerFromStage, glm::radians(scanner.rollDegrees), {0, 1, 0});
    ScanGeometry geometry;
    for (int view = 0; view < views; ++view) {
        const glm::dmat4 turned =
            glm::rotate(scannerFromStage, -glm::radians(startDegrees + view * stepDegrees), {0, 0, 1});
        const double rise = scanner.pitchMm * (view - (views - 1) / 2.0) * std::abs(stepDegrees) / 360;
        geometry.emplace_back(pixelFromScanner * glm::translate(turned, -scanner.isocentre - glm::dvec3(0, 0, rise)));
    }
    return geometry;
}

} // namespace voxray
