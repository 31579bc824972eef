#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <glm/glm.hpp>

namespace voxray {
namespace {

constexpr int trkHeaderBytes = 1000;

/// For each column, the axis of the world that it follows most closely, counted from 1, and negative if it runs back.
glm::ivec3 nearestWorldAxes(glm::dmat3 directions) {
    glm::ivec3 axes(0);
    for (int column = 0; column < 3; ++column) {
        int nearest = -1;
        for (int axis = 0; axis < 3; ++axis) {
            if (glm::any(glm::equal(glm::abs(axes), glm::ivec3(axis + 1)))) continue;
            if (nearest < 0 || std::abs(directions[column][axis]) > std::abs(directions[column][nearest]))
                nearest = axis;
        }
        axes[column] = directions[column][nearest] < 0 ? -nearest - 1 : nearest + 1;
    }
    return axes;
}

/// Where the stated voxel order differs from the matrix's, this follows nibabel, which writes most such files.
glm::dmat4 trkReordering(const BinaryHeader& header, const glm::dmat4& rasFromVoxel) {
    const QString letters = header.at<quint8>(948) == 0 ? "LPS" : QString::fromLatin1(header.bytes.mid(948, 3));
    const std::optional<glm::dmat4> lpsFromStored = lpsFromAnatomical(letters);
    if (!lpsFromStored) throw damagedGeometry("its voxel order is " + inQuotes(letters));
    const glm::ivec3 stored = nearestWorldAxes(glm::dmat3(alignedGrid({-1, -1, 1}) * *lpsFromStored));
    const glm::ivec3 wanted = nearestWorldAxes(glm::dmat3(rasFromVoxel));
    glm::dmat4 reordering(0);
    reordering[3][3] = 1;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column) {
            if (std::abs(stored[row]) != std::abs(wanted[column])) continue;
            const bool isFlipped = stored[row] != wanted[column];
            reordering[column][row] = isFlipped ? -1 : 1;
            reordering[3][row] = isFlipped ? header.threeAt<qint16>(6)[row] - 1 : 0;
        }
    return reordering;
}

/// TrackVis counts millimetres along the voxel axes, from the first voxel's corner.
glm::dmat4 rasFromTrk(const BinaryHeader& header, Notices& warnings) {
    glm::dmat4 rasFromVoxel(1);
    if (header.at<qint32>(992) > 1 && header.at<float>(500) != 0) {
        for (int entry = 0; entry < 12; ++entry) rasFromVoxel[entry % 4][entry / 4] = header.at<float>(440 + 4 * entry);
    } else {
        warnings.emplace_back("its header has no vox_to_ras matrix, so it may not lie on its scan");
    }
    if (!isUsable(rasFromVoxel)) throw damagedGeometry("its matrix describes no space");
    glm::dmat4 voxelFromStored = alignedGrid(1.0 / glm::dvec3(header.threeAt<float>(12)));
    voxelFromStored[3] = {-0.5, -0.5, -0.5, 1};
    return rasFromVoxel * trkReordering(header, rasFromVoxel) * voxelFromStored;
}

template <class T> glm::vec3 tractPointAt(const char* bytes, NumberCoding coding) {
    return {binaryNumberAt<T>(bytes, coding), binaryNumberAt<T>(bytes + sizeof(T), coding),
            binaryNumberAt<T>(bytes + 2 * sizeof(T), coding)};
}

Geometry tractsWithRoomFor(std::size_t points) {
    Geometry tracts{.kind = Geometry::Kind::Lines, .unit = "mm"};
    tracts.positions.reserve(std::min(points, maxGeometryVertices));
    tracts.segments.reserve(std::min(points, maxGeometryVertices));
    return tracts;
}

} // namespace

Geometry readTrk(const GeometryBytes& file) {
    if (!file.bytes.starts_with("TRACK")) throw damagedGeometry("it does not begin with \"TRACK\"");
    ByteCursor cursor(file.bytes, file.progress);
    BinaryHeader header{QByteArray(cursor.take(trkHeaderBytes).data(), trkHeaderBytes)};
    header.bigEndian = header.at<qint32>(996) != trkHeaderBytes;
    if (header.at<qint32>(996) != trkHeaderBytes) throw damagedGeometry("its header states a wrong size");
    const NumberCoding coding = header.bigEndian ? NumberCoding::BigEndian : NumberCoding::LittleEndian;
    const std::size_t scalars = header.at<quint16>(36), properties = header.at<quint16>(238);
    const std::size_t stated = header.at<quint32>(988), pointBytes = (3 + scalars) * sizeof(float);

    Geometry tracts = tractsWithRoomFor(cursor.rest().size() / pointBytes);
    // A count of 0 leaves the number open.
    for (std::size_t tract = 0; stated > 0 ? tract < stated : !cursor.isAtEnd(); ++tract) {
        const std::size_t points = cursor.binary<quint32>(coding), first = tracts.positions.size();
        const std::string_view bytes = cursor.take(points * pointBytes);
        checkVertexCount(first + points);
        for (std::size_t at = 0; at < bytes.size(); at += pointBytes) {
            tracts.positions.push_back(tractPointAt<float>(&bytes[at], coding));
            if (scalars > 0) tracts.values.push_back(binaryNumberAt<float>(&bytes[at + 12], coding));
        }
        joinVerticesFrom(tracts, first);
        cursor.take(properties * sizeof(float));
        cursor.reportProgress();
    }
    placeFromRas(tracts, rasFromTrk(header, tracts.warnings));
    return tracts;
}

Geometry readTck(const GeometryBytes& file) {
    ByteCursor header(file.bytes);
    if (!header.line().starts_with("mrtrix tracks")) throw damagedGeometry("it does not begin with \"mrtrix tracks\"");
    std::string_view type = "Float32LE";
    std::optional<std::size_t> offset;
    for (std::string_view key = header.word(); key != "END"; header.line(), key = header.word()) {
        if (key.empty()) throw truncatedGeometry("it ends within the header");
        if (key == "datatype:") type = header.wordInLine();
        if (key != "file:") continue;
        if (header.wordInLine() != ".") throw Error("its points are in another file; join the two with tckedit");
        offset = header.parsed<std::size_t>(header.wordInLine());
    }
    header.line();
    const bool isDouble = type.starts_with("Float64");
    if (!isDouble && !type.starts_with("Float32")) throw damagedGeometry("its datatype is " + inQuotes(stringOf(type)));
    const NumberCoding coding = type.ends_with("BE") ? NumberCoding::BigEndian : NumberCoding::LittleEndian;
    const std::size_t pointBytes = isDouble ? 24 : 12;

    ByteCursor cursor(file.bytes, file.progress);
    cursor.take(offset.value_or(file.bytes.size() - header.rest().size()));
    Geometry tracts = tractsWithRoomFor(cursor.rest().size() / pointBytes);
    // NaN ends a tract, and infinity the file.
    for (std::size_t first = 0;;) {
        const char* const bytes = cursor.take(pointBytes).data();
        const glm::vec3 point = isDouble ? tractPointAt<double>(bytes, coding) : tractPointAt<float>(bytes, coding);
        if (std::isfinite(point.x)) {
            addVertex(tracts, point);
            continue;
        }
        joinVerticesFrom(tracts, std::exchange(first, tracts.positions.size()));
        if (std::isinf(point.x)) break;
        cursor.reportProgress();
    }
    placeFromRas(tracts);
    return tracts;
}

} // namespace voxray
