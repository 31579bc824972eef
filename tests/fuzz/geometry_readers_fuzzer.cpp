// The first byte picks a format of geometry, and the rest is its file.
#include "app/formats/geometry/read_geometry.hpp"
#include "compute/error.hpp"
#include "compute/geometry/molecule.hpp"

#include <QFile>
#include <QTemporaryDir>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace voxray;
    static const QTemporaryDir folder;
    static const QStringList suffixes = {"stl",      "ply", "obj", "vtk", "gii", "pial", "csv",   "fcsv",
                                         "mrk.json", "trk", "tck", "swc", "pdb", "cif",  "annot", "curv"};
    if (size == 0) return 0;
    QFile file(folder.filePath("lh." + suffixes[static_cast<unsigned char>(data[0]) % suffixes.size()]));
    file.remove();
    if (!file.open(QIODevice::WriteOnly)) std::abort();
    file.write(data + 1, static_cast<qint64>(size - 1));
    file.close();
    try {
        Geometry geometry{.positions = std::vector<glm::vec3>(4)};
        if (holdsVertexData(file.fileName())) readVertexData(file.fileName(), geometry);
        if (holdsGeometry(file.fileName())) geometry = readGeometry(file.fileName());
        if (geometry.kind == Geometry::Kind::Model)
            for (const auto shapeOf : {sticksOf, spheresOf, backboneOf}) coloursByElement(shapeOf(geometry));
    } catch (const Error&) {
        // A refusal is as good an answer.
    }
    return 0;
}
