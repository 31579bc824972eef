#include "app/formats/text.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/gzip_stream.hpp"
#include "app/formats/writers/voxel_stream.hpp"

#include <QRegularExpression>

#include <bit>

namespace voxray {
namespace {

QString nrrdTypeOf(ElementType type) {
    if (type == ElementType::Float32 || type == ElementType::Complex64) return "float";
    if (type == ElementType::Float64 || type == ElementType::Complex128) return "double";
    return QString::fromStdString(std::string(nameOf(type)));
}

QString kindOfChannels(const VolumeInfo& info) {
    if (info.isColour && info.channels == 3) return "RGB-color";
    return info.isColour && info.channels == 4 ? "RGBA-color" : "list";
}

/// The lines that a header has whether or not it is detached.
QStringList nrrdFieldsOf(VolumeInfo& info) {
    // ITK reads a time axis only if time is a dimension of the space.
    const bool hasTime = info.timepoints > 1;
    const std::size_t spaceDimension = hasTime ? 4 : 3;
    const auto vector = [&](glm::dvec3 place, double time = 0) {
        const double parts[] = {place.x, place.y, place.z, time};
        return '(' + spelled(std::span(parts, spaceDimension), ',') + ')';
    };

    QStringList sizes, kinds, directions;
    const auto addAxis = [&](int size, const QString& kind, const QString& direction) {
        sizes += QString::number(size);
        kinds += kind;
        directions += direction;
    };
    if (isComplex(info.type)) addAxis(2, "complex", "none");
    if (info.channels > 1) addAxis(info.channels, kindOfChannels(info), "none");
    for (int axis = 0; axis < 3; ++axis) addAxis(info.size[axis], "domain", vector(info.worldFromVoxel[axis]));
    if (hasTime) addAxis(info.timepoints, "time", vector(glm::dvec3(0), 1));

    QStringList lines = {
        "NRRD0004",
        "type: " + nrrdTypeOf(info.type),
        "dimension: " + QString::number(sizes.size()),
        info.hasOrientation ? QString("space: left-posterior-superior") + (hasTime ? "-time" : "")
                            : "space dimension: " + QString::number(spaceDimension),
        "sizes: " + sizes.join(' '),
        "kinds: " + kinds.join(' '),
        "space directions: " + directions.join(' '),
        "space origin: " + vector(info.worldFromVoxel[3]),
        std::endian::native == std::endian::big ? "endian: big" : "endian: little",
    };

    static const QRegularExpression special(R"(["\\#\p{C}])");
    const QString unit = asciiUnit(info.unit);
    if (unit.contains(special)) {
        info.warnings.push_back("NRRD cannot spell the unit " + inQuotes(unit) +
                                ", so lengths are written without one");
    } else if (!unit.isEmpty()) {
        lines += QString(R"(space units: "%1" "%1" "%1")").arg(unit) + (hasTime ? R"( "")" : "");
    }
    return lines;
}

void writeNrrd(Volume& volume, const QString& path, const Progress& progress) {
    OutputFile file(path);
    const Progress writing = applyRescale(volume, "NRRD", progress);
    const QString header = nrrdFieldsOf(volume.info).join('\n');
    const auto streamInto = [&](auto& output) {
        streamVoxels(
            volume, VoxelOrder::ChannelsFirst, [&](auto bytes) { output.write(bytes); }, writing);
    };

    if (path.endsWith(".nhdr", Qt::CaseInsensitive)) {
        commitDetached(file, path, header + "\nencoding: raw\ndata file: ", streamInto);
    } else {
        file.write(header + "\nencoding: gzip\n\n");
        GzipStream gzip(file);
        streamInto(gzip);
        gzip.finish();
        file.commit();
    }
}

} // namespace

Writer nrrdWriter() {
    return {"NRRD", {".nrrd", ".nhdr"}, writeNrrd};
}

} // namespace voxray
