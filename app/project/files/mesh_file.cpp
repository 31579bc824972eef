#include "app/project/files/mesh_file.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/output_file.hpp"
#include "compute/surfaces/precision.hpp"

#include <QRegularExpression>
#include <QtEndian>

#include <glm/geometric.hpp>

namespace voxray {
namespace {

/// Gathers little-endian numbers into pieces that are worth a write.
class MeshStream {
public:
    explicit MeshStream(const QString& path) : file_(path) {}

    void putText(const QByteArray& text) { pending_ += text; }

    template <class T> void put(T number) {
        const T swapped = qToLittleEndian(number);
        pending_.append(reinterpret_cast<const char*>(&swapped), sizeof(T));
        if (pending_.size() > 1 << 20) flush();
    }

    void putFloats(glm::vec3 vector) {
        for (int axis = 0; axis < 3; ++axis) put(vector[axis]);
    }

    void commit() {
        flush();
        file_.commit();
    }

private:
    void flush() {
        file_.write(std::as_bytes(std::span(pending_.constData(), pending_.size())));
        pending_.resize(0);
    }

    OutputFile file_;
    QByteArray pending_;
};

void putStl(MeshStream& stream, const Mesh& mesh, const QByteArray& remark) {
    if (mesh.triangles.size() > std::numeric_limits<quint32>::max()) throw Error("STL cannot hold so many triangles");
    if (distortionInSinglePrecision(mesh) > 0.02)
        throw Error("the mesh lies too far from the origin for STL's single precision; save it as .ply, or move the "
                    "layer nearer");
    stream.putText(remark.leftJustified(80, ' ', true));
    stream.put(static_cast<quint32>(mesh.triangles.size()));
    for (const glm::uvec3& triangle : mesh.triangles) {
        const glm::dvec3 a = mesh.vertices[triangle.x], b = mesh.vertices[triangle.y], c = mesh.vertices[triangle.z];
        const glm::dvec3 normal = glm::cross(b - a, c - a);
        for (const glm::dvec3& vector : {glm::length(normal) > 0 ? glm::normalize(normal) : normal, a, b, c})
            stream.putFloats(vector);
        stream.put(quint16{0});
    }
}

void putPly(MeshStream& stream, const Mesh& mesh, const QByteArray& remark) {
    // Floats where they suffice, since some programs read nothing else.
    const bool needsDoubles = distortionInSinglePrecision(mesh) > 1e-3;
    const QByteArray property = needsDoubles ? "\nproperty double " : "\nproperty float ";
    stream.putText("ply\nformat binary_little_endian 1.0\ncomment " + remark + "\nelement vertex " +
                   QByteArray::number(qulonglong{mesh.vertices.size()}) + property + 'x' + property + 'y' + property +
                   "z\nelement face " + QByteArray::number(qulonglong{mesh.triangles.size()}) +
                   "\nproperty list uchar int vertex_indices\nend_header\n");
    for (const glm::dvec3& vertex : mesh.vertices)
        for (int axis = 0; axis < 3; ++axis)
            needsDoubles ? stream.put(vertex[axis]) : stream.put(static_cast<float>(vertex[axis]));
    for (const glm::uvec3& triangle : mesh.triangles) {
        stream.put(quint8{3});
        for (int corner = 0; corner < 3; ++corner) stream.put(triangle[corner]);
    }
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
        MeshStream stream(path);
        (path.endsWith(".stl", Qt::CaseInsensitive) ? putStl : putPly)(stream, mesh, remark);
        stream.commit();
    });
}

} // namespace voxray
