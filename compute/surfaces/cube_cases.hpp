#pragma once

#include <array>
#include <vector>

namespace voxray {

/// Bit 0 of a corner's number is its x, bit 1 its y and bit 2 its z.
struct CubeEdge {
    int corner = 0; ///< the lower of its two
    int axis = 0;

    bool operator==(const CubeEdge&) const = default;
};

using CubeTriangle = std::array<CubeEdge, 3>;

/// The triangles of marching cubes for the corners whose bits are set in `inside`. Those of neighbouring cubes meet
/// edge to edge, and corners that share no edge of the cube are kept apart.
const std::vector<CubeTriangle>& trianglesOfCube(unsigned inside);

} // namespace voxray
