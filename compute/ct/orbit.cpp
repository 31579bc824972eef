#include "compute/ct/orbit.hpp"

#include "compute/ct/coverage.hpp"
#include "compute/error.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

#include <numeric>

namespace voxray {
namespace {

glm::dvec3 rowOf(const OrbitView& view, int index) {
    return glm::row(view.pixelFromWorld, index);
}

/// Of the plane that fits the points best. Its largest part is positive.
glm::dvec3 normalOf(const std::vector<glm::dvec3>& points, glm::dvec3 mean) {
    glm::dmat3 scatter(0);
    for (const glm::dvec3& point : points) scatter += glm::outerProduct(point - mean, point - mean);
    const double spread = scatter[0][0] + scatter[1][1] + scatter[2][2];
    // The adjugate's largest eigenvector is the scatter's smallest.
    const glm::dmat3 adjugate(glm::cross(scatter[1], scatter[2]), glm::cross(scatter[2], scatter[0]),
                              glm::cross(scatter[0], scatter[1]));
    const int most = std::ranges::max(std::array{0, 1, 2}, {}, [&](int axis) { return adjugate[axis][axis]; });
    if (!(adjugate[most][most] > 1e-6 * spread * spread))
        throw Error("the views go round no axis; they need at least three directions");
    glm::dvec3 normal = glm::normalize(adjugate[most]);
    for (int round = 0; round < 20; ++round) normal = glm::normalize(adjugate * normal);
    return normal;
}

/// The least-squares solution of dot(row, (x, y, z, −1)) = 0.
glm::dvec3 solved(const std::vector<glm::dvec4>& equations) {
    glm::dmat3 left(0);
    glm::dvec3 right(0);
    for (const glm::dvec4& equation : equations) {
        left += glm::outerProduct(glm::dvec3(equation), glm::dvec3(equation));
        right += glm::dvec3(equation) * equation.w;
    }
    return glm::inverse(left) * right;
}

/// Sets the axis, the centre, and where each view is.
void fitCone(Orbit& orbit) {
    std::vector<glm::dvec3> sources;
    for (const OrbitView& view : orbit.views) sources.push_back(sourceOf(view.pixelFromWorld));
    orbit.centre = std::reduce(sources.begin(), sources.end(), glm::dvec3(0)) / static_cast<double>(sources.size());
    orbit.axis = normalOf(sources, orbit.centre);
    const glm::dmat4 worldFromOrbit = orbit.worldFromOrbit(), orbitFromWorld = glm::inverse(worldFromOrbit);
    std::vector<glm::dvec4> circle;
    for (const glm::dvec3& source : sources) {
        const glm::dvec2 place = orbitFromWorld * glm::dvec4(source, 1);
        circle.emplace_back(2.0 * place, 1, glm::dot(place, place));
    }
    orbit.centre = worldFromOrbit * glm::dvec4(glm::dvec2(solved(circle)), 0, 1);
    for (std::size_t at = 0; at < sources.size(); ++at) {
        OrbitView& view = orbit.views[at];
        view.pixelFromWorld = normalised(view.pixelFromWorld, orbit.centre);
        view.height = glm::dot(sources[at] - orbit.centre, orbit.axis);
        const glm::dvec3 toAxis = orbit.centre + view.height * orbit.axis - sources[at];
        view.radius = glm::length(toAxis);
        view.inwards = toAxis / view.radius;
    }
}

void fitParallel(Orbit& orbit) {
    std::vector<glm::dvec3> directions;
    for (OrbitView& view : orbit.views) {
        view.pixelFromWorld = normalised(view.pixelFromWorld, {});
        directions.push_back(view.inwards = glm::normalize(glm::cross(rowOf(view, 0), rowOf(view, 1))));
    }
    orbit.axis = normalOf(directions, glm::dvec3(0));
    for (const OrbitView& view : orbit.views)
        if (std::abs(glm::dot(view.inwards, orbit.axis)) > 0.1)
            throw Error("the rays of view " + std::to_string(view.index + 1) + " leave the plane of the others");
}

/// The axis of parallel rays is the line that stays in one place on the detector.
void centreParallel(Orbit& orbit) {
    const glm::dmat3 axes = orbit.worldFromOrbit();
    std::vector<glm::dvec4> equations;
    for (const OrbitView& view : orbit.views) {
        // Across the axis as the detector shows it, which may be rolled.
        const glm::dvec2 shown(view.pixelFromWorld * glm::dvec4(orbit.axis, 0));
        const glm::dvec4 across = glm::dvec3(shown.y, -shown.x, 0) * view.pixelFromWorld;
        equations.emplace_back(glm::dvec2(glm::dvec3(across) * axes), -1, -across.w);
    }
    orbit.centre = axes * glm::dvec3(glm::dvec2(solved(equations)), 0);
    const OrbitView& first = orbit.views.front();
    orbit.centre += orbit.axis * ((orbit.detector.y - 1) / 2.0 - orbit.pixelOfRay(first, 0).y) /
                    glm::dot(rowOf(first, 1), orbit.axis);
}

void orient(Orbit& orbit) {
    const OrbitView& first = orbit.views.front();
    const glm::dvec3 across = glm::cross(orbit.axis, orbit.isParallel ? first.inwards : rowOf(first, 2));
    orbit.isTransposed = std::abs(glm::dot(rowOf(first, 1), across)) > std::abs(glm::dot(rowOf(first, 0), across));
    if (!orbit.isTransposed) return;
    std::swap(orbit.detector.x, orbit.detector.y);
    for (OrbitView& view : orbit.views)
        view.pixelFromWorld = glm::dmat3({0, 1, 0}, {1, 0, 0}, {0, 0, 1}) * view.pixelFromWorld;
}

} // namespace

glm::dvec2 Orbit::pixelOfRay(const OrbitView& view, double fanPlace) const {
    const glm::dvec3 across = glm::cross(axis, view.inwards);
    const glm::dvec3 shown =
        view.pixelFromWorld * (isParallel
                                   ? glm::dvec4(centre + across * fanPlace, 1)
                                   : glm::dvec4(view.inwards * std::cos(fanPlace) + across * std::sin(fanPlace), 0));
    return glm::dvec2(shown) / shown.z;
}

glm::dmat3 Orbit::rayFromPixel(const OrbitView& view) const {
    const glm::dmat3 frame(view.inwards, glm::cross(axis, view.inwards), axis);
    glm::dmat3 pixelFromRay = glm::dmat3(view.pixelFromWorld) * frame;
    if (isParallel) pixelFromRay[0] = view.pixelFromWorld * glm::dvec4(centre, 1);
    return glm::inverse(pixelFromRay);
}

double Orbit::axisColumn() const {
    double sum = 0;
    for (const OrbitView& view : views) sum += pixelOfRay(view, 0).x;
    return sum / static_cast<double>(views.size());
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
    orbit.isParallel ? fitParallel(orbit) : fitCone(orbit);
    orient(orbit);
    if (orbit.isParallel) centreParallel(orbit);
    measureCoverage(orbit);

    const OrbitView stray =
        std::ranges::max(orbit.views, {}, [](const OrbitView& view) { return std::abs(view.height); });
    if (std::abs(stray.height) > 0.25 * orbit.fieldRadius)
        throw Error("the source of view " + std::to_string(stray.index + 1) + " lies " +
                    std::to_string(std::lround(std::abs(stray.height))) +
                    " mm from the plane of the others; FDK needs a circle, not a helix");
    return orbit;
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
