#include "app/formats/readers/nrrd/nrrd_slicer.hpp"
#include "app/formats/text.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/gzip_stream.hpp"
#include "app/formats/writers/slicer_segments.hpp"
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

QString kindOfChannels(const VolumeInfo& info, bool isSequence) {
    if (info.isColour && info.channels == 3) return "RGB-color";
    if (info.isColour && info.channels == 4) return "RGBA-color";
    return isSequence ? "vector" : "list";
}

bool nrrdCanSpell(const QString& unit) {
    static const QRegularExpression special(R"(["\\#\p{C}])");
    return !unit.contains(special);
}

/// The lines that a header has whether or not it is detached. Slicer's sequence has a list in place of a time axis.
QStringList nrrdFieldsOf(VolumeInfo& info, bool isSequence) {
    // ITK reads a time axis only if time is a dimension of the space.
    const bool hasTime = info.timepoints > 1 && !isSequence;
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
    if (info.channels > 1) addAxis(info.channels, kindOfChannels(info, isSequence), "none");
    for (int axis = 0; axis < 3; ++axis) addAxis(info.size[axis], "domain", vector(info.worldFromVoxel[axis]));
    if (hasTime) addAxis(info.timepoints, "time", vector(glm::dvec3(0), info.timeStep.value_or(1)));
    if (isSequence) addAxis(info.timepoints, "list", "none");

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

    QString unit = asciiUnit(info.unit);
    if (!nrrdCanSpell(unit)) {
        info.warnings.push_back("NRRD cannot spell the unit " + inQuotes(unit) +
                                ", so lengths are written without one");
        unit.clear();
    }
    // In an anatomical space, no unit means millimetres.
    if (unit.isEmpty() && info.hasOrientation) unit = "unknown";
    const QString timeUnit = info.timeStep ? R"( "s")" : R"( "")";
    if (!unit.isEmpty() || (hasTime && info.timeStep))
        lines += QString(R"(space units: "%1" "%1" "%1")").arg(unit) + (hasTime ? timeUnit : "");
    if (const QString valueUnit = QString::fromStdString(info.semantics.unit);
        !valueUnit.isEmpty() && nrrdCanSpell(valueUnit))
        lines += "sample units: " + valueUnit;
    if (isSequence) {
        const QString otherAxes = QString(R"( "")").repeated(sizes.size() - 1);
        lines +=
            {"labels:" + otherAxes + (info.timeStep ? R"( "time")" : R"( "frame")"), "units:" + otherAxes + timeUnit};
    }
    return lines;
}

HeaderKeys slicerSequenceKeysOf(const VolumeInfo& info) {
    QStringList indices;
    for (int frame = 0; frame < info.timepoints; ++frame)
        indices += QString::number(frame * info.timeStep.value_or(1), 'g', 12);
    return {{"axis 3 index type", "numeric"}, {"axis 3 index values", indices.join(' ')}};
}

/// Takes its part of `progress`, if it has to read the voxels.
QString nrrdHeaderOf(Volume& volume, const QString& path, Progress& progress) {
    VolumeInfo& info = volume.info;
    const bool isSequence = hasSlicerSuffix(path, "seq");
    QStringList lines = nrrdFieldsOf(info, isSequence);
    const auto add = [&](const HeaderKeys& keys) {
        for (const auto& [key, value] : keys) lines += key + ":=" + value;
    };
    add(semanticKeysOf(info));
    if (isSequence) add(slicerSequenceKeysOf(info));

    const bool hasTables =
        std::ranges::any_of(info.semantics.channels, [](const auto& channel) { return !!channel.labels; });
    std::optional<HeaderKeys> segments;
    if (info.semantics.content == Content::Labels ? hasTables || info.channels > 1 || hasSlicerSuffix(path, "seg")
                                                  : info.semantics.content == Content::Unknown && hasTables) {
        constexpr double share = 0.2;
        segments = slicerSegmentKeysOf(volume, stage(progress, 0, share));
        progress = stage(progress, share, 1);
        if (segments) add(*segments);
    }
    warnOfLostAnnotations(info, "NRRD",
                          {.timeStep = true,
                           .valueUnit = true,
                           .padding = true,
                           .channelNames = true,
                           .channelColours = true,
                           .labelTables = segments.has_value(),
                           .intent = true,
                           .space = true});
    return lines.join('\n');
}

void writeNrrd(Volume& volume, const QString& path, const Progress& progress) {
    OutputFile file(path);
    Progress writing = applyRescale(volume, "NRRD", progress);
    const QString header = nrrdHeaderOf(volume, path, writing);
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

Writer slicerSegmentationWriter() {
    return {"3D Slicer segmentation", {".seg.nrrd"}, writeNrrd};
}

} // namespace voxray
