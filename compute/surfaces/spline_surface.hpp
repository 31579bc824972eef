#pragma once

#include "compute/algebra/workspace.hpp"
#include "compute/surfaces/mesh.hpp"

namespace voxray {

inline constexpr int maxSplineDegree = 7;

/// A clamped uniform B-spline in world space, over u, v and t from 0 to 1.
struct SplineSurface {
    int degree = 3;
    glm::ivec3 counts{0};                  ///< of control points along u, v and t; a surface at rest has 1 along t
    std::vector<glm::dvec3> controlPoints; ///< u fastest

    /// Along an axis with too few points for `degree`, the highest that they allow.
    glm::ivec3 degrees() const;
    bool moves() const { return counts.z > 1; }
};

/// Which parameters the pixels of a picture have.
struct SurfaceGrid {
    glm::ivec2 size{1};
    glm::dvec2 first{0};
    glm::dvec2 step{0};
    double t = 0;

    /// From 0 to 1 inclusive.
    static SurfaceGrid whole(glm::ivec2 size, double t = 0);
};

/// Six numbers for each pixel: its point, as (world − `origin`) / `unit`, and its unit normal. Beyond the surface's
/// edges, the point is NaN. `output` is replaced if it is too short.
void evaluateSurface(Workspace& workspace, const SplineSurface& surface, const SurfaceGrid& grid, glm::dvec3 origin,
                     double unit, Array& output);

/// A vertex for each pixel of the whole grid, and two triangles between each four.
Mesh tessellated(Workspace& workspace, const SplineSurface& surface, glm::ivec2 size, double t = 0);

} // namespace voxray
