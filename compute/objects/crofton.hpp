// Surface area by the Cauchy–Crofton formula: a surface is twice as large as the number of times that lines cross it,
// for each line through a unit of area, averaged over all directions. Here the lines join voxel centres.
#pragma once

#include <glm/mat3x3.hpp>

#include <array>
#include <cstdint>

namespace voxray {

struct CroftonStencil {
    struct Step {
        glm::ivec3 offset{0}; ///< its z is not negative
        std::uint16_t weight = 0;
    };

    /// An object's area is `areaPerWeight` times the weights of all steps that lead from one of its voxels out of it.
    /// The weights are whole, so that sums are exact, and together they fit 16 bits, so that they vectorise well.
    std::array<Step, 13> steps;
    double areaPerWeight = 0;
};

/// On an even grid, the steps to a voxel's neighbours. On an uneven one they are longer along its fine axes, so that
/// their directions still cover the sphere.
CroftonStencil croftonStencilOf(const glm::dmat3& worldFromVoxel);

/// The same within the plane of x and y, where the "area" is a perimeter.
CroftonStencil planarCroftonStencilOf(const glm::dmat3& worldFromVoxel);

} // namespace voxray
