#include "compute/ct/support.hpp"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/matrix_access.hpp>

#include <numbers>

namespace voxray {
namespace {

/// The source must stay outside.
double widestFor(const Orbit& orbit) {
    return orbit.isParallel ? HUGE_VAL : 0.9 * std::ranges::min(orbit.views, {}, &OrbitView::radius).radius;
}

/// As high as the grid, and as wide as the field of view.
Cylinder wantedOf(const Orbit& orbit, const Reconstruction& how) {
    Cylinder wanted{glm::inverse(orbit.worldFromOrbit()), orbit.fieldRadius, {}};
    const double most = (orbit.trajectory == Trajectory::Other ? 4 : 1.5) * orbit.fieldRadius;
    for (const glm::dvec4& corner : cornerVoxelsOf({.size = how.grid.size})) {
        const glm::dvec3 place = wanted.frameFromWorld * how.grid.worldFromVoxel * corner;
        wanted.heights.include(place.z);
        if (!how.masks) wanted.radius = std::max(wanted.radius, std::min(glm::length(glm::dvec2(place)), most));
    }
    if (how.masks)
        wanted.heights = {std::clamp(wanted.heights.low, orbit.heights.low, orbit.heights.high),
                          std::clamp(wanted.heights.high, orbit.heights.low, orbit.heights.high)};
    wanted.radius = std::min(wanted.radius, std::max(widestFor(orbit), orbit.fieldRadius));
    return wanted;
}

ValueRange rowsSeeing(const ProjectionMatrix& pixelFromFrame, const Cylinder& cylinder) {
    constexpr int corners = 16;
    const double reach = cylinder.radius / std::cos(std::numbers::pi / corners);
    ValueRange rows;
    for (int corner = 0; corner < corners; ++corner)
        for (const double height : {cylinder.heights.low, cylinder.heights.high}) {
            const double angle = 2 * std::numbers::pi * corner / corners;
            const glm::dvec3 shown =
                pixelFromFrame * glm::dvec4(reach * std::cos(angle), reach * std::sin(angle), height, 1);
            if (shown.z <= 0) return {-HUGE_VAL, HUGE_VAL};
            rows.include(shown.y / shown.z);
        }
    return rows;
}

/// At which a pixel's ray enters and leaves a cylinder without ends, or passes nearest to it.
ValueRange heightsOfRay(const ProjectionMatrix& pixelFromFrame, glm::dvec2 pixel, double radius) {
    const glm::dvec4 one = glm::row(pixelFromFrame, 0) - pixel.x * glm::row(pixelFromFrame, 2),
                     other = glm::row(pixelFromFrame, 1) - pixel.y * glm::row(pixelFromFrame, 2);
    const glm::dvec3 way = glm::normalize(glm::cross(glm::dvec3(one), glm::dvec3(other)));
    const glm::dvec3 through =
        glm::dvec3(-one.w, -other.w, 0) * glm::inverse(glm::dmat3(glm::dvec3(one), glm::dvec3(other), way));
    const double level = std::max(way.x * way.x + way.y * way.y, 1e-12);
    const glm::dvec3 nearest = through - way * glm::dot(glm::dvec2(through), glm::dvec2(way)) / level;
    const double halfChord =
        std::sqrt(std::max(radius * radius - nearest.x * nearest.x - nearest.y * nearest.y, 0.0) / level);
    return {nearest.z - halfChord * std::abs(way.z), nearest.z + halfChord * std::abs(way.z)};
}

} // namespace

UsedRays usedRaysOf(const Orbit& orbit, const Reconstruction& how) {
    UsedRays rays{.wanted = wantedOf(orbit, how)};
    const glm::dmat4 worldFromOrbit = orbit.worldFromOrbit();
    const glm::dvec2 pixel = pixelSizeAt(orbit.views.front().pixelFromWorld,
                                         worldFromOrbit * glm::dvec4(0, 0, rays.wanted.heights.at(0.5), 1));
    const glm::ivec3 axes = workingAxesOf(how.grid, orbit.axis);
    const glm::dvec3 spacing = how.grid.spacing();
    const double across = std::min(spacing[axes.x], spacing[axes.y]),
                 along = orbit.trajectory == Trajectory::Other ? std::min(across, spacing[axes.z]) : spacing[axes.z];
    rays.bin = glm::clamp(glm::dvec2(across, along) / pixel + 0.05, glm::dvec2(1), glm::dvec2(orbit.detector));
    rays.pixelMm = pixel * glm::dvec2(rays.bin);

    ValueRange rows;
    const double margin = 1.5 * rays.bin.y, last = orbit.detector.y - 1;
    for (int place = 0; place < std::ssize(orbit.views); ++place) {
        const ValueRange own = rowsSeeing(orbit.views[place].pixelFromWorld * worldFromOrbit, rays.wanted);
        if (own.high < -margin || own.low > last + margin) continue;
        rays.places.push_back(place);
        rows.include({std::max(own.low - margin, 0.0), std::min(own.high + margin, last)});
    }
    if (rays.places.empty()) throw Error("the grid lies outside the scan's field of view", Remedy::OwnGrid);
    rays.rows = bandWithin({0, orbit.detector.y}, static_cast<int>(rows.low) / rays.bin.y * rays.bin.y,
                           static_cast<int>(std::ceil(rows.high)) + 1);
    rays.bin.y = std::min(rays.bin.y, rays.rows.count);
    return rays;
}

Cylinder supportOf(const Orbit& orbit, const UsedRays& rays, const ScanSurvey& survey) {
    Cylinder support = rays.wanted;
    // How much wider the object is cannot be told. A ring outside of the field of view takes up the rest of it.
    const bool isWider = survey.truncation >= 0.05;
    const double growth = isWider ? std::min(1.15 + 0.4 * survey.truncation, 1.5) : 1;
    support.radius = std::max(support.radius, std::min(growth * orbit.fieldRadius, widestFor(orbit)));
    support.radius += rays.pixelMm.x; // for the outer halves of the outer pixels

    const glm::dmat4 worldFromOrbit = orbit.worldFromOrbit();
    const double inset = (rays.bin.y - 1) / 2.0, most = 2 * support.radius;
    ValueRange reached;
    for (const int place : rays.places)
        for (const double row : {rays.rows.first + inset, rays.rows.end() - 1 - inset})
            for (int column = 0; column <= 8; ++column)
                reached.include(heightsOfRay(orbit.views[place].pixelFromWorld * worldFromOrbit,
                                             {(orbit.detector.x - 1) * column / 8.0, row}, support.radius));
    // What no view cuts off lies in the field of view. Rays along the axis would otherwise reach on without end.
    const bool isWhole = !isWider && !survey.isTaller && orbit.trajectory != Trajectory::Helix &&
                         !orbit.heights.isEmpty() && rays.rows.count == orbit.detector.y;
    const ValueRange sensible = isWhole ? orbit.heights
                                : orbit.trajectory == Trajectory::Other
                                    ? ValueRange{orbit.heights.low - most, orbit.heights.high + most}
                                    : reached;
    support.heights = {std::max(reached.low, sensible.low), std::min(reached.high, sensible.high)};
    return support;
}

VolumeInfo gridOverSupport(const VolumeInfo& wanted, const Cylinder& support, const UsedRays& rays) {
    const glm::dvec3 every =
        glm::max(glm::floor(std::min(rays.pixelMm.x, rays.pixelMm.y) / wanted.spacing() + 0.05), 1.0);
    const glm::dmat4 worldFromLattice = glm::scale(wanted.worldFromVoxel, every),
                     latticeFromFrame = glm::inverse(support.frameFromWorld * worldFromLattice);
    const glm::dvec3 middle = latticeFromFrame * glm::dvec4(0, 0, support.heights.at(0.5), 1);
    glm::dvec3 reach = glm::abs(glm::dvec3(latticeFromFrame[2])) * support.heights.width() / 2.0;
    for (int axis = 0; axis < 3; ++axis)
        reach[axis] += support.radius * std::hypot(latticeFromFrame[0][axis], latticeFromFrame[1][axis]);
    const glm::dvec3 first = glm::floor(middle - reach + 0.01), size = glm::ceil(middle + reach - 0.01) - first + 1.0;
    if (std::max({size.x, size.y, size.z}) > 65536 || std::max(size.x, size.z) * std::max(size.y, size.z) > 1e9)
        throw Error("the object would have too many voxels to iterate on; give larger voxels");
    return {.type = ElementType::Float32,
            .size = glm::max(size, 1.0),
            .worldFromVoxel = glm::translate(worldFromLattice, first)};
}

} // namespace voxray
