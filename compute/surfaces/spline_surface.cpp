#include "compute/surfaces/spline_surface.hpp"

#include "kernels/compute/arguments.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace voxray {

static_assert(maxSplineDegree == kernel::maxSplineDegree);

glm::ivec3 SplineSurface::degrees() const {
    return glm::min(counts - 1, degree);
}

SurfaceGrid SurfaceGrid::whole(glm::ivec2 size, double t) {
    return {size, {0, 0}, 1.0 / glm::dvec2(glm::max(size - 1, 1)), t};
}

void evaluateSurface(Workspace& workspace, const SplineSurface& surface, const SurfaceGrid& grid, glm::dvec3 origin,
                     double unit, Array& output) {
    std::vector<double> control;
    for (const glm::dvec3& point : surface.controlPoints)
        for (int axis = 0; axis < 3; ++axis) control.push_back((point[axis] - origin[axis]) / unit);
    const std::size_t length = std::size_t{6} * grid.size.x * grid.size.y;
    if (output.size() < length || output.type() != workspace.realType()) output = Array(workspace.realType(), {length});

    const glm::dmat4 parametersFromPixel({grid.step.x, 0, 0, 0}, {0, grid.step.y, 0, 0}, {0, 0, 0, 0},
                                         {grid.first, grid.t, 1});
    const glm::ivec3 orders = surface.degrees() + 1;
    workspace.launchRows(workspace.kernel("spline.cl", "evaluateSurface"), {grid.size, 1}, 1,
                         200.0 * orders.x * orders.y * orders.z,
                         {workspace.table(control), glm::ivec4(surface.counts, 0), glm::ivec4(surface.degrees(), 0),
                          Numbers(workspace.precision(), parametersFromPixel), overwrites(output)});
}

Mesh tessellated(Workspace& workspace, const SplineSurface& surface, glm::ivec2 size, double t) {
    const glm::dvec3 origin = surface.controlPoints.front();
    Array evaluated;
    evaluateSurface(workspace, surface, SurfaceGrid::whole(size, t), origin, 1, evaluated);
    const std::vector<double> numbers = workspace.numbersIn(evaluated);
    Mesh mesh;
    for (std::size_t at = 0; at < numbers.size(); at += 6)
        mesh.vertices.push_back(origin + glm::dvec3(numbers[at], numbers[at + 1], numbers[at + 2]));
    for (int y = 0; y + 1 < size.y; ++y)
        for (int x = 0; x + 1 < size.x; ++x) {
            const int corner = y * size.x + x, below = corner + size.x;
            mesh.triangles.emplace_back(corner, corner + 1, below + 1);
            mesh.triangles.emplace_back(corner, below + 1, below);
        }
    return mesh;
}

} // namespace voxray
