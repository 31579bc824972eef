#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"

#include <QFileInfo>
#include <QRegularExpression>

namespace voxray {
namespace {

constexpr std::string_view freeSurferTriangleMagic = "\xff\xff\xfe", freeSurferCurvMagic = "\xff\xff\xff";

bool namesHemisphere(const QString& path) {
    const QString name = QFileInfo(path).fileName();
    return name.startsWith("lh.") || name.startsWith("rh.");
}

std::uint32_t freeSurferInteger(ByteCursor& cursor) {
    return cursor.binary<quint32>(NumberCoding::BigEndian);
}

/// The tags after the faces say whether the positions are the scanner's, and else where their volume lies.
void placeByFreeSurferTags(ByteCursor& cursor, Geometry& surface) {
    constexpr std::uint32_t realRasTag = 2, volumeGeometryTag = 20;
    std::uint32_t tag = cursor.isAtEnd() ? 0 : freeSurferInteger(cursor);
    if (tag == realRasTag) {
        if (freeSurferInteger(cursor) != 0) return placeFromRas(surface);
        tag = cursor.isAtEnd() ? 0 : freeSurferInteger(cursor);
    }
    const auto beginLine = [&](const char* key) {
        if (cursor.word() != key || cursor.wordInLine() != "=")
            throw cursor.isAtEnd() ? cursor.endsEarly() : damagedGeometry("its volume geometry is incomplete");
    };
    const auto vector = [&](const char* key) {
        beginLine(key);
        glm::dvec3 numbers(0);
        for (int axis = 0; axis < 3; ++axis) numbers[axis] = cursor.parsed<double>(cursor.wordInLine());
        return numbers;
    };
    if (tag == volumeGeometryTag) beginLine("valid");
    if (tag != volumeGeometryTag || cursor.wordInLine() != "1") {
        surface.warnings.emplace_back("it does not say where its volume lies, so it may be shifted against the scan");
        return placeFromRas(surface);
    }
    // The rest of this line, the volume's name, its size and its spacing.
    for (int line = 0; line < 4; ++line) cursor.line();
    const glm::dmat3 directions{vector("xras"), vector("yras"), vector("zras")};
    placeFromRas(surface, scannerFromTkr(directions, vector("cras")));
}

} // namespace

// Raw voxels may begin with the same three bytes, so these ask for more.

bool beginsFreeSurferSurface(const GeometryBytes& start) {
    if (!start.bytes.starts_with(freeSurferTriangleMagic)) return false;
    static const QRegularExpression stamp(R"(\A(created by|[ -~]{4,}+\n\n))");
    return namesHemisphere(start.path) || stringOf(start.bytes.substr(3, 1024)).contains(stamp);
}

bool beginsFreeSurferCurv(const GeometryBytes& start) {
    if (!start.bytes.starts_with(freeSurferCurvMagic)) return false;
    if (start.bytes.size() < 15) return namesHemisphere(start.path);
    const auto vertices = qFromBigEndian<quint32>(start.bytes.data() + 3);
    return vertices > 0 && vertices <= maxGeometryVertices && qFromBigEndian<quint32>(start.bytes.data() + 11) == 1;
}

Geometry readFreeSurferSurface(const GeometryBytes& file) {
    ByteCursor cursor(file.bytes, file.progress);
    if (cursor.take(3) != freeSurferTriangleMagic)
        throw Error("it is no FreeSurfer surface of triangles; convert it with mris_convert");
    cursor.line();
    if (cursor.rest().starts_with('\n')) cursor.take(1);
    const std::size_t vertices = freeSurferInteger(cursor), triangles = freeSurferInteger(cursor);
    cursor.requireRoom(vertices + triangles, 12, "vertices and triangles");
    checkVertexCount(vertices);
    checkPrimitiveCount(triangles);
    Geometry surface{.unit = "mm"};
    surface.positions.resize(vertices);
    surface.triangles.resize(triangles);
    for (glm::vec3& position : surface.positions)
        for (int axis = 0; axis < 3; ++axis) position[axis] = cursor.binary<float>(NumberCoding::BigEndian);
    for (glm::uvec3& triangle : surface.triangles)
        for (int corner = 0; corner < 3; ++corner) triangle[corner] = freeSurferInteger(cursor);
    placeByFreeSurferTags(cursor, surface);
    return surface;
}

Geometry readFreeSurferCurv(const GeometryBytes& file) {
    ByteCursor cursor(file.bytes);
    cursor.take(3);
    const std::size_t vertices = freeSurferInteger(cursor);
    cursor.take(8); // the count of faces, and that of values for each vertex, which is 1
    cursor.requireRoom(vertices, sizeof(float), "values");
    Geometry data;
    data.values.resize(vertices);
    for (float& value : data.values) value = cursor.binary<float>(NumberCoding::BigEndian);
    return data;
}

Geometry readFreeSurferAnnot(const GeometryBytes& file) {
    ByteCursor cursor(file.bytes);
    const std::size_t vertices = freeSurferInteger(cursor);
    cursor.requireRoom(vertices, 8, "labels");
    Geometry data;
    data.colours.assign(vertices, unlabelledGrey);
    for (std::size_t entry = 0; entry < vertices; ++entry) {
        // A label is its own colour, so the table that follows is not needed.
        const std::uint32_t vertex = freeSurferInteger(cursor), label = freeSurferInteger(cursor);
        if (vertex >= vertices) throw damagedGeometry("it labels a vertex that it does not have");
        if (label > 0 && label < 1U << 24) data.colours[vertex] = {label & 255, label >> 8 & 255, label >> 16};
    }
    return data;
}

} // namespace voxray
