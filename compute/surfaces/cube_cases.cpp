// The cases are worked out instead of listed. A face's lines depend on its own four corners alone, so two cubes always
// agree about the face between them, which the classic table does not.
#include "compute/surfaces/cube_cases.hpp"

#include <algorithm>
#include <bit>
#include <optional>

namespace voxray {
namespace {

using Loop = std::vector<CubeEdge>;
using Line = std::pair<CubeEdge, CubeEdge>;

CubeEdge edgeBetween(int one, int other) {
    return {one & other, std::countr_zero(static_cast<unsigned>(one ^ other))};
}

/// Going round each face counter-clockwise, seen from outside, a line joins where a run of inside corners begins to
/// where it ends.
std::vector<Line> linesOf(unsigned inside) {
    std::vector<Line> lines;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2, base = face % 2 << axis, first = 1 << (axis + 1) % 3, second = 1 << (axis + 2) % 3;
        std::array ring{base, base | first, base | first | second, base | second};
        if (face % 2 == 0) std::ranges::reverse(ring);
        const auto corner = [&](int index) { return ring[index % 4]; };
        const auto isInside = [&](int index) { return (inside >> corner(index) & 1) != 0; };
        for (int before = 0; before < 4; ++before) {
            if (isInside(before) || !isInside(before + 1)) continue;
            int last = before + 1;
            while (isInside(last + 1)) ++last;
            lines.emplace_back(edgeBetween(corner(before), corner(before + 1)),
                               edgeBetween(corner(last), corner(last + 1)));
        }
    }
    return lines;
}

bool shareAFace(CubeEdge one, CubeEdge other) {
    for (int axis = 0; axis < 3; ++axis)
        if (axis != one.axis && axis != other.axis && ((one.corner ^ other.corner) >> axis & 1) == 0) return true;
    return false;
}

/// A fan whose spokes stay out of the cube's faces, where the neighbouring cube might lay the same spoke.
void addFan(Loop loop, std::vector<CubeTriangle>& triangles) {
    const auto hasSpokeInFace = [&] {
        return std::any_of(loop.begin() + 2, loop.end() - 1,
                           [&](CubeEdge end) { return shareAFace(loop.front(), end); });
    };
    for (std::size_t turn = 0; turn < loop.size() && hasSpokeInFace(); ++turn)
        std::rotate(loop.begin(), loop.begin() + 1, loop.end());
    for (std::size_t next = 2; next < loop.size(); ++next)
        triangles.push_back({loop.front(), loop[next - 1], loop[next]});
}

std::vector<CubeTriangle> trianglesFor(unsigned inside) {
    std::vector<CubeTriangle> triangles;
    for (std::vector<Line> lines = linesOf(inside); !lines.empty();) {
        Loop loop;
        for (auto line = lines.begin(); line != lines.end();) {
            const auto [from, to] = *line;
            loop.push_back(from);
            lines.erase(line);
            line = std::ranges::find(lines, to, &Line::first);
        }
        addFan(loop, triangles);
    }
    return triangles;
}

} // namespace

const std::vector<CubeTriangle>& trianglesOfCube(unsigned inside) {
    static const auto all = [] {
        std::array<std::vector<CubeTriangle>, 256> cases;
        for (unsigned bits = 0; bits < cases.size(); ++bits) cases[bits] = trianglesFor(bits);
        return cases;
    }();
    return all[inside];
}

} // namespace voxray
