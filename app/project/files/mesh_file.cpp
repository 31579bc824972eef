#include "app/project/files/mesh_file.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/output_file.hpp"
#include "compute/parallel.hpp"
#include "compute/sequencer.hpp"
#include "compute/surfaces/precision.hpp"

#include <QRegularExpression>
#include <QtEndian>

#include <glm/geometric.hpp>

namespace voxray {
namespace {

/// Puts little-endian numbers one after another.
struct RecordCursor {
    template <class T> void put(T number) {
        qToLittleEndian(number, next);
        next += sizeof(T);
    }

    template <class T> void putEach(glm::vec<3, T> vector) {
        for (int axis = 0; axis < 3; ++axis) put(vector[axis]);
    }

    char* next;
};

void putBytes(OutputFile& file, const QByteArray& bytes) {
    file.write(std::as_bytes(std::span(bytes)));
}

/// Calls `put(cursor, item)` for each item, on all cores, and meanwhile writes the pieces that are ready.
template <class Item, class Put>
void putRecords(OutputFile& file, const std::vector<Item>& items, std::size_t recordBytes, Put put) {
    const std::size_t pieceItems = (std::size_t{1} << 20) / recordBytes;
    Sequencer sequencer;
    forEachInParallel((items.size() + pieceItems - 1) / pieceItems, [&](std::size_t piece) {
        const std::size_t first = piece * pieceItems, count = std::min(pieceItems, items.size() - first);
        QByteArray bytes;
        const auto encode = [&] {
            bytes.resize(static_cast<qsizetype>(count) * static_cast<qsizetype>(recordBytes));
            RecordCursor cursor{bytes.data()};
            for (const Item& item : std::span(items).subspan(first, count)) put(cursor, item);
        };
        sequencer.run(piece, encode, [&] { putBytes(file, bytes); });
    });
}

void putStl(OutputFile& file, const Mesh& mesh, const QByteArray& remark) {
    if (mesh.triangles.size() > std::numeric_limits<quint32>::max()) throw Error("STL cannot hold so many triangles");
    if (distortionInSinglePrecision(mesh) > 0.02)
        throw Error("the mesh lies too far from the origin for STL's single precision; save it as .ply, or move the "
                    "layer nearer");
    QByteArray header = remark.leftJustified(80, ' ', true) + QByteArray(4, '\0');
    qToLittleEndian(static_cast<quint32>(mesh.triangles.size()), header.data() + 80);
    putBytes(file, header);
    putRecords(file, mesh.triangles, 12 * sizeof(float) + 2, [&](RecordCursor& cursor, glm::uvec3 triangle) {
        const glm::dvec3 a = mesh.vertices[triangle.x], b = mesh.vertices[triangle.y], c = mesh.vertices[triangle.z];
        const glm::dvec3 normal = glm::cross(b - a, c - a);
        for (const glm::dvec3& vector : {glm::length(normal) > 0 ? glm::normalize(normal) : normal, a, b, c})
            cursor.putEach(glm::vec3(vector));
        cursor.put(quint16{0});
    });
}

void putPly(OutputFile& file, const Mesh& mesh, const QByteArray& remark) {
    // Floats where they suffice, since some programs read nothing else.
    const bool needsDoubles = distortionInSinglePrecision(mesh) > 1e-3;
    const QByteArray property = needsDoubles ? "\nproperty double " : "\nproperty float ";
    putBytes(file, "ply\nformat binary_little_endian 1.0\ncomment " + remark + "\nelement vertex " +
                       QByteArray::number(qulonglong{mesh.vertices.size()}) + property + 'x' + property + 'y' +
                       property + "z\nelement face " + QByteArray::number(qulonglong{mesh.triangles.size()}) +
                       "\nproperty list uchar int vertex_indices\nend_header\n");
    putRecords(file, mesh.vertices, 3 * (needsDoubles ? sizeof(double) : sizeof(float)),
               [&](RecordCursor& cursor, glm::dvec3 vertex) {
                   needsDoubles ? cursor.putEach(vertex) : cursor.putEach(glm::vec3(vertex));
               });
    putRecords(file, mesh.triangles, 1 + 3 * sizeof(quint32), [](RecordCursor& cursor, glm::uvec3 triangle) {
        cursor.put(quint8{3});
        cursor.putEach(triangle);
    });
}

} // namespace

bool namesMesh(const QString& path) {
    return path.endsWith(".stl", Qt::CaseInsensitive) || path.endsWith(".ply", Qt::CaseInsensitive);
}

void writeMesh(const Mesh& mesh, const QString& path, const std::string& unit) {
    // Neither format has a field for these. 3D Slicer looks for this spelling of the space.
    const QString plainUnit = asciiUnit(unit).remove(QRegularExpression("[^A-Za-z]"));
    const QByteArray remark = "Voxray SPACE=LPS" + (plainUnit.isEmpty() ? "" : " UNIT=" + plainUnit).toLatin1();
    blaming(path, [&] {
        if (!namesMesh(path)) throw Error("a mesh's name must end in .stl or .ply");
        OutputFile file(path);
        (path.endsWith(".stl", Qt::CaseInsensitive) ? putStl : putPly)(file, mesh, remark);
        file.commit();
    });
}

} // namespace voxray
