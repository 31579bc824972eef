#include "compute/ct/trajectory.hpp"

#include "compute/error.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

#include <numeric>

namespace voxray {
namespace {

glm::dvec3 rowOf(const OrbitView& view, int index) {
    return glm::row(view.pixelFromWorld, index);
}

glm::dvec3 centroidOf(const std::vector<glm::dvec3>& points) {
    return std::reduce(points.begin(), points.end(), glm::dvec3(0)) / static_cast<double>(points.size());
}

Error noAxis() {
    return Error{"the views go round no axis; they need at least three directions"};
}

/// Of the plane that fits the points best. Its largest part is positive. Nothing if they lie on a line.
std::optional<glm::dvec3> normalOf(const std::vector<glm::dvec3>& points, glm::dvec3 mean) {
    glm::dmat3 scatter(0);
    for (const glm::dvec3& point : points) scatter += glm::outerProduct(point - mean, point - mean);
    const double spread = scatter[0][0] + scatter[1][1] + scatter[2][2];
    // The adjugate's largest eigenvector is the scatter's smallest.
    const glm::dmat3 adjugate(glm::cross(scatter[1], scatter[2]), glm::cross(scatter[2], scatter[0]),
                              glm::cross(scatter[0], scatter[1]));
    const int most = std::ranges::max(std::array{0, 1, 2}, {}, [&](int axis) { return adjugate[axis][axis]; });
    if (!(adjugate[most][most] > 1e-6 * spread * spread)) return std::nullopt;
    glm::dvec3 normal = glm::normalize(adjugate[most]);
    for (int round = 0; round < 20; ++round) normal = glm::normalize(adjugate * normal);
    return normal;
}

/// The least-squares solution of dot(row, (x, y, z, −1)) = 0. Not finite if there is none.
glm::dvec3 solved(const std::vector<glm::dvec4>& equations) {
    glm::dmat3 left(0);
    glm::dvec3 right(0);
    for (const glm::dvec4& equation : equations) {
        left += glm::outerProduct(glm::dvec3(equation), glm::dvec3(equation));
        right += glm::dvec3(equation) * equation.w;
    }
    const double size = left[0][0] + left[1][1] + left[2][2];
    return std::abs(glm::determinant(left / size)) > 1e-30 ? glm::inverse(left) * right : glm::dvec3(NAN);
}

/// Where the rays through the detector's middle go.
struct Aim {
    glm::dvec3 focus; ///< nearest to them all
    std::vector<glm::dvec3> directions;
};

/// Normalises the matrices too, which needs a point in front of the sources.
Aim aimOf(Orbit& orbit) {
    const glm::dvec2 middle = glm::dvec2(orbit.detector - 1) / 2.0;
    Aim aim;
    std::vector<glm::dvec4> planes;
    for (const OrbitView& view : orbit.views) {
        const auto planeOf = [&](int axis) {
            const glm::dvec4 plane =
                glm::row(view.pixelFromWorld, axis) - middle[axis] * glm::row(view.pixelFromWorld, 2);
            return planes.emplace_back(plane * glm::dvec4(1, 1, 1, -1) / glm::length(glm::dvec3(plane)));
        };
        const glm::dvec3 column = planeOf(0), row = planeOf(1);
        aim.directions.push_back(glm::normalize(glm::cross(column, row)));
    }
    const auto isTurned = [&](glm::dvec3 way) { return glm::length(glm::cross(way, aim.directions.front())) > 1e-6; };
    if (std::ranges::none_of(aim.directions, isTurned)) throw noAxis();
    aim.focus = solved(planes);
    for (std::size_t at = 0; at < orbit.views.size(); ++at) {
        OrbitView& view = orbit.views[at];
        view.pixelFromWorld = normalised(view.pixelFromWorld, aim.focus);
        if (!orbit.isParallel && glm::dot(aim.directions[at], rowOf(view, 2)) < 0) aim.directions[at] *= -1;
    }
    return aim;
}

/// Fits a circle to the sources as seen along that axis. Returns whether all detectors face its middle.
bool placeSources(Orbit& orbit, const std::vector<glm::dvec3>& sources, glm::dvec3 axis) {
    orbit.centre = centroidOf(sources);
    orbit.axis = axis;
    const glm::dmat4 worldFromOrbit = orbit.worldFromOrbit(), orbitFromWorld = glm::inverse(worldFromOrbit);
    std::vector<glm::dvec4> circle;
    for (const glm::dvec3& source : sources) {
        const glm::dvec2 place = orbitFromWorld * glm::dvec4(source, 1);
        circle.emplace_back(2.0 * place, 1, glm::dot(place, place));
    }
    orbit.centre = worldFromOrbit * glm::dvec4(glm::dvec2(solved(circle)), 0, 1);
    for (std::size_t at = 0; at < sources.size(); ++at) {
        OrbitView& view = orbit.views[at];
        view.height = glm::dot(sources[at] - orbit.centre, orbit.axis);
        const glm::dvec3 toAxis = orbit.centre + view.height * orbit.axis - sources[at];
        view.radius = glm::length(toAxis);
        view.inwards = toAxis / view.radius;
    }
    return std::ranges::all_of(orbit.views,
                               [](const OrbitView& view) { return glm::dot(view.inwards, rowOf(view, 2)) > 0.2; });
}

Trajectory fitCones(Orbit& orbit, const Aim& aim) {
    std::vector<glm::dvec3> sources;
    for (const OrbitView& view : orbit.views) sources.push_back(sourceOf(view.pixelFromWorld));
    const auto strayOf = [](const OrbitView& view) { return std::abs(view.height); };
    const glm::dvec2 seen = pixelSizeAt(orbit.views.front().pixelFromWorld, aim.focus) * glm::dvec2(orbit.detector);
    if (const std::optional<glm::dvec3> normal = normalOf(sources, centroidOf(sources));
        normal && placeSources(orbit, sources, *normal)) {
        const glm::dvec2 along = glm::abs(glm::dvec2(glm::dot(rowOf(orbit.views.front(), 0), *normal),
                                                     glm::dot(rowOf(orbit.views.front(), 1), *normal)));
        if (strayOf(std::ranges::max(orbit.views, {}, strayOf)) <= (along.y > along.x ? seen.x : seen.y) / 8)
            return Trajectory::Circle;
    }
    // The sources of a long helix lie near no plane, but the directions of its rays do.
    const std::optional<glm::dvec3> axis = normalOf(aim.directions, centroidOf(aim.directions));
    if (!axis || !placeSources(orbit, sources, *axis)) return Trajectory::Other;
    const auto [nearest, furthest] = std::ranges::minmax(orbit.views, {}, &OrbitView::radius);
    return furthest.radius < 1.1 * nearest.radius ? Trajectory::Helix : Trajectory::Other;
}

Trajectory fitParallels(Orbit& orbit, const Aim& aim) {
    const std::optional<glm::dvec3> axis = normalOf(aim.directions, glm::dvec3(0));
    if (!axis) throw noAxis();
    orbit.axis = *axis;
    for (std::size_t at = 0; at < orbit.views.size(); ++at) orbit.views[at].inwards = aim.directions[at];
    const auto isLevel = [&](glm::dvec3 direction) { return std::abs(glm::dot(direction, *axis)) <= 0.1; };
    return std::ranges::all_of(aim.directions, isLevel) ? Trajectory::Circle : Trajectory::Other;
}

/// The axis of parallel rays is the line that stays in one place on the detector.
void centreParallels(Orbit& orbit) {
    const glm::dmat3 axes = orbit.worldFromOrbit();
    std::vector<glm::dvec4> equations;
    for (const OrbitView& view : orbit.views) {
        // Across the axis as the detector shows it, which may be rolled.
        const glm::dvec2 shown(view.pixelFromWorld * glm::dvec4(orbit.axis, 0));
        const glm::dvec4 across = glm::dvec3(shown.y, -shown.x, 0) * view.pixelFromWorld;
        equations.emplace_back(glm::dvec2(glm::dvec3(across) * axes), -1, -across.w);
    }
    orbit.centre = axes * glm::dvec3(glm::dvec2(solved(equations)), 0);
    if (std::isnan(orbit.centre.x)) throw noAxis();
    const OrbitView& first = orbit.views.front();
    orbit.centre += orbit.axis * ((orbit.detector.y - 1) / 2.0 - orbit.pixelOfRay(first, 0).y) /
                    glm::dot(rowOf(first, 1), orbit.axis);
}

/// The rays of laminography lie on a cone about its axis. For other paths any axis will do.
void placeOther(Orbit& orbit, const Aim& aim) {
    const std::optional<glm::dvec3> axis = normalOf(aim.directions, centroidOf(aim.directions));
    if (!axis) throw noAxis();
    orbit.axis = *axis;
    orbit.centre = aim.focus;
    for (std::size_t at = 0; at < orbit.views.size(); ++at) {
        OrbitView& view = orbit.views[at];
        view.inwards = aim.directions[at];
        view.radius = orbit.isParallel ? 0 : glm::distance(sourceOf(view.pixelFromWorld), aim.focus);
        view.height = 0;
    }
}

void orient(Orbit& orbit) {
    const OrbitView& first = orbit.views.front();
    const bool isAimed = orbit.isParallel || orbit.trajectory == Trajectory::Other;
    const glm::dvec3 across = glm::cross(orbit.axis, isAimed ? first.inwards : rowOf(first, 2));
    orbit.isTransposed = std::abs(glm::dot(rowOf(first, 1), across)) > std::abs(glm::dot(rowOf(first, 0), across));
    if (!orbit.isTransposed) return;
    std::swap(orbit.detector.x, orbit.detector.y);
    for (OrbitView& view : orbit.views) view.pixelFromWorld = swappedPixelAxes * view.pixelFromWorld;
}

} // namespace

void fitTrajectory(Orbit& orbit) {
    const Aim aim = aimOf(orbit);
    orbit.trajectory = orbit.isParallel ? fitParallels(orbit, aim) : fitCones(orbit, aim);
    if (orbit.trajectory == Trajectory::Other) placeOther(orbit, aim);
    orient(orbit);
    if (orbit.isParallel && orbit.trajectory == Trajectory::Circle) centreParallels(orbit);
}

} // namespace voxray
