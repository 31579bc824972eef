#include "compute/ct/orbit.hpp"

#include "compute/ct/coverage.hpp"
#include "compute/ct/trajectory.hpp"
#include "compute/error.hpp"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace voxray {

Band bandWithin(Band all, int first, int end) {
    first = std::clamp(first, all.first, all.end() - 1);
    return {first, std::clamp(end, first + 1, all.end()) - first};
}

glm::dvec2 Orbit::pixelOfRay(const OrbitView& view, double fanPlace, double height) const {
    const glm::dvec3 across = glm::cross(axis, view.inwards);
    const glm::dvec3 level = view.inwards * std::cos(fanPlace) + across * std::sin(fanPlace);
    const glm::dvec3 shown =
        view.pixelFromWorld * (isParallel ? glm::dvec4(centre + across * fanPlace + axis * height, 1)
                                          : glm::dvec4(level * view.radius * std::cos(fanPlace) + axis * height, 0));
    return glm::dvec2(shown) / shown.z;
}

glm::dmat3 Orbit::rayFromPixel(const OrbitView& view) const {
    const glm::dmat3 frame(view.inwards, glm::cross(axis, view.inwards), axis);
    glm::dmat3 pixelFromRay = glm::dmat3(view.pixelFromWorld) * frame;
    if (isParallel) pixelFromRay[0] = view.pixelFromWorld * glm::dvec4(centre, 1);
    return glm::inverse(pixelFromRay);
}

AxisLine Orbit::axisLine() const {
    glm::dvec2 pixels(0), ways(0);
    for (const OrbitView& view : views) {
        const glm::dvec3 shown = view.pixelFromWorld * glm::dvec4(centre + axis * view.height, 1),
                         along = view.pixelFromWorld * glm::dvec4(axis, 0);
        const glm::dvec2 pixel = glm::dvec2(shown) / shown.z;
        pixels += pixel;
        ways += (glm::dvec2(along) - pixel * along.z) / shown.z;
    }
    return {pixels / static_cast<double>(views.size()), ways.y == 0 ? 0 : ways.x / ways.y};
}

double Orbit::axisTiltDegrees() const {
    return glm::degrees(std::atan(-axisLine().columnsPerRow * pixelAtAxis.x / pixelAtAxis.y));
}

glm::dmat4 Orbit::worldFromOrbit() const {
    const glm::dvec3 seed = std::abs(axis.x) < 0.8 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 x = glm::normalize(seed - axis * glm::dot(seed, axis));
    return {glm::dvec4(x, 0), glm::dvec4(glm::cross(axis, x), 0), glm::dvec4(axis, 0), glm::dvec4(centre, 1)};
}

Orbit orbitOf(const ScanGeometry& geometry, glm::ivec2 detector) {
    requireSound(geometry);
    Orbit orbit{.detector = detector};
    for (int index = 0; index < std::ssize(geometry); ++index)
        if (geometry[index]) orbit.views.push_back({index, *geometry[index]});
    orbit.isParallel = isParallel(orbit.views.front().pixelFromWorld);
    fitTrajectory(orbit);
    measureCoverage(orbit);
    return orbit;
}

std::optional<std::string> obstacleToFdk(const Orbit& orbit) {
    if (orbit.trajectory == Trajectory::Circle) return std::nullopt;
    if (orbit.trajectory == Trajectory::Other)
        return "the rays do not cross the axis in one plane, as in laminography, and FDK needs that";
    if (orbit.isParallel) return "the views move along the axis, and FDK needs a circle, not a helix";
    const OrbitView stray =
        std::ranges::max(orbit.views, {}, [](const OrbitView& view) { return std::abs(view.height); });
    return "the source of view " + std::to_string(stray.index + 1) + " lies " +
           std::to_string(std::lround(std::abs(stray.height))) +
           " mm from the plane of the others, and FDK needs a circle, not a helix";
}

VolumeInfo gridFor(const Orbit& orbit, std::optional<glm::dvec3> spacing, std::optional<glm::ivec3> size) {
    if (orbit.heights.isEmpty()) throw Error("no place is seen by all views");
    // The world's own axes, unless the rotation axis lies well off them.
    const glm::dvec3 leaning = glm::abs(orbit.axis);
    const bool isAligned = std::max({leaning.x, leaning.y, leaning.z}) > 0.98;
    const glm::dmat3 axes = isAligned ? glm::dmat3(1) : glm::dmat3(orbit.worldFromOrbit());
    const glm::dvec3 extent = glm::mix(glm::dvec3(2 * orbit.fieldRadius), glm::dvec3(orbit.heights.width()),
                                       glm::round(glm::abs(orbit.axis * axes)));
    const glm::dvec3 perVoxel = extent / glm::dvec3(size.value_or(glm::ivec3(1)));
    const glm::dvec3 edges = spacing.value_or(glm::dvec3(size ? std::max({perVoxel.x, perVoxel.y, perVoxel.z})
                                                              : std::min(orbit.pixelAtAxis.x, orbit.pixelAtAxis.y)));
    const glm::dvec3 counts = size ? glm::dvec3(*size) : glm::max(glm::ceil(extent / edges - 0.01), 1.0);
    if (std::max({counts.x, counts.y, counts.z}) > 65536)
        throw Error("the grid would have over 65,536 voxels an axis; give larger voxels");

    VolumeInfo grid{.type = ElementType::Float32,
                    .size = counts,
                    .unit = "mm",
                    .worldFromVoxel = glm::dmat4(glm::dmat3(axes[0] * edges.x, axes[1] * edges.y, axes[2] * edges.z))};
    grid.worldFromVoxel[3] += glm::dvec4(orbit.centre + orbit.axis * orbit.heights.at(0.5) - grid.centre(), 0);
    return grid;
}

} // namespace voxray
