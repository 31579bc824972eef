#include "app/formats/geometry/assembly.hpp"

#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/placement.hpp"

#include <QRegularExpression>

#include <glm/glm.hpp>

#include <algorithm>

namespace voxray {
namespace {

float turnOf(glm::vec2 a, glm::vec2 b, glm::vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// In the plane of two axes, where it runs anticlockwise. Empty if a vertex is still unknown.
std::vector<glm::vec2> flattenedPolygon(const Geometry& geometry, std::span<const std::uint32_t> corners) {
    if (std::ranges::max(corners) >= geometry.positions.size()) return {};
    const auto at = [&](std::size_t corner) {
        return geometry.positions[corners[corner]] - geometry.positions[corners[0]];
    };
    glm::vec3 normal(0);
    for (std::size_t corner = 2; corner < corners.size(); ++corner) normal += glm::cross(at(corner - 1), at(corner));
    const glm::vec3 size = glm::abs(normal);
    const int across = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    std::vector<glm::vec2> points(corners.size());
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
        points[corner] = {at(corner)[(across + 1) % 3], at(corner)[(across + 2) % 3] * glm::sign(normal[across])};
    return points;
}

void addTriangleFan(Geometry& geometry, std::span<const std::uint32_t> corners) {
    for (std::size_t corner = 2; corner < corners.size(); ++corner)
        geometry.triangles.emplace_back(corners[0], corners[corner - 1], corners[corner]);
}

/// Ear clipping, since a fan would cover a concave polygon's notches.
void clipEars(Geometry& geometry, std::vector<std::uint32_t> corners) {
    std::vector<glm::vec2> points = flattenedPolygon(geometry, corners);
    for (std::size_t tip = 1, misses = 0; points.size() > 3 && misses < points.size();) {
        const std::size_t before = (tip + points.size() - 1) % points.size(), after = (tip + 1) % points.size();
        const glm::vec2 a = points[before], b = points[tip], c = points[after];
        const auto isInside = [&](glm::vec2 point) {
            return point != a && point != b && point != c && turnOf(a, b, point) >= 0 && turnOf(b, c, point) >= 0 &&
                   turnOf(c, a, point) >= 0;
        };
        if (turnOf(a, b, c) > 0 && std::ranges::none_of(points, isInside)) {
            geometry.triangles.emplace_back(corners[before], corners[tip], corners[after]);
            points.erase(points.begin() + static_cast<std::ptrdiff_t>(tip));
            corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
            tip %= points.size();
            misses = 0;
        } else {
            tip = after;
            ++misses;
        }
    }
    addTriangleFan(geometry, corners);
}

} // namespace

void checkVertexCount(std::uint64_t count) {
    if (count > maxGeometryVertices)
        throw Error("it has over " + std::to_string(maxGeometryVertices / 1'000'000) +
                    " million vertices, which is the limit; simplify it, or save a part of it");
}

void checkPrimitiveCount(std::uint64_t count) {
    if (count > maxGeometryPrimitives)
        throw Error("it has over " + std::to_string(maxGeometryPrimitives / 1'000'000) +
                    " million triangles, segments and points, which is the limit; simplify it, or save a part of it");
}

std::uint8_t colourByteOf(double number, double full) {
    return number > 0 ? static_cast<std::uint8_t>(std::lround(255 * std::min(number / full, 1.0))) : 0;
}

void addPolygon(Geometry& geometry, std::span<const std::uint32_t> corners) {
    constexpr std::size_t mostClippedCorners = 256; // clipping may take cubic time
    if (corners.size() > 3 && corners.size() <= mostClippedCorners)
        clipEars(geometry, {corners.begin(), corners.end()});
    else
        addTriangleFan(geometry, corners);
    checkPrimitiveCount(geometry.triangles.size());
}

void addTriangleStrip(Geometry& geometry, std::span<const std::uint32_t> corners) {
    for (std::size_t first = 0; first + 2 < corners.size(); ++first)
        geometry.triangles.emplace_back(corners[first + first % 2], corners[first + 1 - first % 2], corners[first + 2]);
    checkPrimitiveCount(geometry.triangles.size());
}

void addPolyline(Geometry& geometry, std::span<const std::uint32_t> corners) {
    for (std::size_t corner = 1; corner < corners.size(); ++corner)
        geometry.segments.emplace_back(corners[corner - 1], corners[corner]);
    checkPrimitiveCount(geometry.segments.size());
}

void joinVerticesFrom(Geometry& geometry, std::size_t first) {
    for (std::size_t vertex = first + 1; vertex < geometry.positions.size(); ++vertex)
        geometry.segments.emplace_back(vertex - 1, vertex);
}

void placeFromRas(Geometry& geometry, const glm::dmat4& rasFromFile) {
    geometry.hasOrientation = true;
    if (rasFromFile == glm::dmat4(1)) {
        for (glm::vec3& position : geometry.positions) position = {-position.x, -position.y, position.z};
        return;
    }
    if (!isUsable(rasFromFile)) throw damagedGeometry("its matrix describes no space");
    const glm::dmat4 lpsFromFile = alignedGrid({-1, -1, 1}) * rasFromFile;
    const glm::dvec3 x(lpsFromFile[0]), y(lpsFromFile[1]), z(lpsFromFile[2]), origin(lpsFromFile[3]);
    for (glm::vec3& position : geometry.positions)
        position = x * double{position.x} + y * double{position.y} + z * double{position.z} + origin;
    // A mirror would turn the surface inside out.
    if (glm::determinant(glm::dmat3(lpsFromFile)) < 0)
        for (glm::uvec3& triangle : geometry.triangles) std::swap(triangle.y, triangle.z);
}

void placeByComment(Geometry& geometry, std::string_view comment) {
    static const QRegularExpression spaceForm("SPACE=(RAS|LPS)"), unitForm(R"(\bUNIT=([A-Za-z]+))");
    const QString text = stringOf(comment);
    const QString space = spaceForm.match(text).captured(1);
    if (space == "RAS") placeFromRas(geometry);
    geometry.hasOrientation = !space.isEmpty();
    geometry.unit = lengthUnit(unitForm.match(text).captured(1)).symbol;
    // Slicer works in millimetres. Voxray names the unit if its volume had one.
    if (geometry.hasOrientation && geometry.unit.empty() && !text.contains("Voxray")) geometry.unit = "mm";
}

glm::dmat4 scannerFromTkr(const glm::dmat3& directions, glm::dvec3 centre) {
    // Surface space takes any volume's axes to point left, inferior and anterior, and its centre to be the origin.
    const glm::dmat3 tkrFromAxes(-1, 0, 0, 0, 0, -1, 0, 1, 0);
    glm::dmat4 matrix(directions * glm::transpose(tkrFromAxes));
    matrix[3] = glm::dvec4(centre, 1);
    return matrix;
}

} // namespace voxray
