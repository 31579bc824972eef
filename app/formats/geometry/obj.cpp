#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"

#include <algorithm>

namespace voxray {
namespace {

/// The line's next word, before any comment. A backslash continues the line.
std::string_view nextObjWord(ByteCursor& cursor) {
    std::string_view word = cursor.wordInLine();
    if (word == "\\") word = cursor.word();
    return word.starts_with('#') ? std::string_view() : word;
}

/// Three numbers after the position are a colour, by MeshLab's custom.
void readObjVertex(ByteCursor& cursor, Geometry& mesh, std::vector<glm::vec3>& colours) {
    addVertex(mesh, {cursor.floatInLine(), cursor.floatInLine(), cursor.floatInLine()});
    glm::vec3 colour(0);
    for (int channel = 0; channel < 3; ++channel) {
        const std::string_view word = nextObjWord(cursor);
        if (word.empty()) return;
        colour[channel] = static_cast<float>(cursor.parsed<double>(word));
    }
    colours.resize(mesh.positions.size(), glm::vec3(-1));
    colours.back() = colour;
}

/// Indices count from 1, or back from the last vertex so far.
void readObjCorners(ByteCursor& cursor, const Geometry& mesh, std::vector<std::uint32_t>& corners) {
    corners.clear();
    for (std::string_view word = nextObjWord(cursor); !word.empty(); word = nextObjWord(cursor)) {
        const auto index = static_cast<double>(cursor.parsed<std::int64_t>(word.substr(0, word.find('/'))));
        corners.push_back(vertexIndexOf(index + (index < 0 ? static_cast<double>(mesh.positions.size()) : -1)));
    }
}

void setObjColours(Geometry& mesh, const std::vector<glm::vec3>& colours) {
    const bool areBytes = std::ranges::any_of(colours, [](glm::vec3 c) { return std::max({c.r, c.g, c.b}) >= 2; });
    const double full = areBytes ? 255 : 1;
    for (const glm::vec3& c : colours)
        mesh.colours.push_back(
            c.r < 0 ? unlabelledGrey
                    : glm::u8vec3(colourByteOf(c.r, full), colourByteOf(c.g, full), colourByteOf(c.b, full)));
    if (!colours.empty()) mesh.colours.resize(mesh.positions.size(), unlabelledGrey);
}

} // namespace

Geometry readObj(const GeometryBytes& file) {
    if (file.bytes.starts_with("P "))
        throw Error("it is an MNI surface, not a Wavefront OBJ file; convert it to GIFTI or PLY");
    ByteCursor cursor(file.bytes, file.progress);
    cursor.skipByteOrderMark();
    Geometry mesh;
    std::vector<glm::vec3> colours;
    std::vector<std::uint32_t> corners;
    std::string comments;
    for (std::string_view key = cursor.word(); !key.empty(); key = cursor.word()) {
        if (key == "v") {
            readObjVertex(cursor, mesh, colours);
        } else if (key == "f") {
            readObjCorners(cursor, mesh, corners);
            if (corners.size() < 3) throw cursor.unexpected({}, "a face's third vertex");
            addPolygon(mesh, corners);
        } else if (key == "l") {
            readObjCorners(cursor, mesh, corners);
            addPolyline(mesh, corners);
        }
        const std::string_view rest = cursor.line();
        if (key.starts_with('#') && mesh.positions.empty()) comments.append(key).append(rest);
        cursor.reportProgress();
    }
    setObjColours(mesh, colours);
    placeByComment(mesh, comments);
    return mesh;
}

} // namespace voxray
