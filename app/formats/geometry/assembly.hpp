#pragma once

#include "compute/geometry/geometry.hpp"

#include <glm/mat4x4.hpp>

#include <span>
#include <string_view>

// What the readers share in filling a `Geometry`.
namespace voxray {

inline constexpr glm::u8vec3 unlabelledGrey{160, 160, 160};

// These throw `Error` past the limits.
void checkVertexCount(std::uint64_t count);
void checkPrimitiveCount(std::uint64_t count);

inline void addVertex(Geometry& geometry, glm::vec3 position) {
    if (geometry.positions.size() >= maxGeometryVertices) checkVertexCount(geometry.positions.size() + 1);
    geometry.positions.push_back(position);
}

/// What can be no index becomes one that is out of range.
inline std::uint32_t vertexIndexOf(double number) {
    return number >= 0 && number < maxGeometryVertices ? static_cast<std::uint32_t>(number) : ~std::uint32_t{0};
}

/// From a number between 0 and `full`.
std::uint8_t colourByteOf(double number, double full);

void addPolygon(Geometry& geometry, std::span<const std::uint32_t> corners);
void addTriangleStrip(Geometry& geometry, std::span<const std::uint32_t> corners);
void addPolyline(Geometry& geometry, std::span<const std::uint32_t> corners);
/// Joins the vertices from `first` to the last, in order.
void joinVerticesFrom(Geometry& geometry, std::size_t first);

/// For positions in a space that a matrix takes to RAS. It leaves the unit alone.
void placeFromRas(Geometry& geometry, const glm::dmat4& rasFromFile = glm::dmat4(1));

/// Heeds 3D Slicer's SPACE=RAS or SPACE=LPS, and Voxray's UNIT=, anywhere in the text.
void placeByComment(Geometry& geometry, std::string_view comment);

/// From FreeSurfer's surface space (tkr), given the directions of its volume's axes and that volume's centre.
glm::dmat4 scannerFromTkr(const glm::dmat3& directions, glm::dvec3 centre);

} // namespace voxray
