#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/semantic_keys.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/voxel_stream.hpp"

#include <glm/geometric.hpp>

#include <bit>

namespace voxray {
namespace {

QString metaTypeOf(ElementType type) {
    constexpr const char* ofElementType[elementTypeCount] = {"UCHAR", "CHAR",   "USHORT",     "SHORT",
                                                             "UINT",  "INT",    "ULONG_LONG", "LONG_LONG",
                                                             "FLOAT", "DOUBLE", "FLOAT",      "DOUBLE"};
    return QString("MET_") + ofElementType[static_cast<int>(type)];
}

/// For each axis, the side of the body that it comes from: ITK's name for LPS is "RAI".
QString orientationLetters(glm::dmat3 directions) {
    QString letters(3, u'?');
    // The clearest axis chooses first, so that no side is named twice.
    for (int turn = 0; turn < 3; ++turn) {
        int axis = 0, side = 0;
        double clearest = -1;
        for (int column = 0; column < 3; ++column)
            for (int row = 0; row < 3; ++row) {
                const bool isFree = letters[column] == u'?' && !letters.contains(QChar("RAI"[row])) &&
                                    !letters.contains(QChar("LPS"[row]));
                if (isFree && std::abs(directions[column][row]) > clearest) {
                    clearest = std::abs(directions[column][row]);
                    axis = column;
                    side = row;
                }
            }
        letters[axis] = QChar((directions[axis][side] > 0 ? "RAI" : "LPS")[side]);
    }
    return letters;
}

/// Time is a fourth dimension, across the other three.
QStringList metaGridOf(VolumeInfo& info) {
    const int rank = info.timepoints > 1 ? 4 : 3;
    const auto row = [&](glm::dvec3 space, double time) {
        const double parts[] = {space.x, space.y, space.z, time};
        return spelled(std::span(parts, rank), ' ');
    };
    QStringList sizes;
    for (int axis = 0; axis < rank; ++axis) sizes += QString::number(axis < 3 ? info.size[axis] : info.timepoints);
    QStringList lines = {"NDims = " + QString::number(rank), "DimSize = " + sizes.join(' '),
                         "ElementSpacing = " + row(info.spacing(), info.timeStep.value_or(1)),
                         "Offset = " + row(info.worldFromVoxel[3], 0)};
    if (!info.unit.empty()) lines += "DistanceUnits = " + asciiUnit(info.unit);

    glm::dmat3 directions(info.worldFromVoxel);
    for (int axis = 0; axis < 3; ++axis) directions[axis] /= info.spacing()[axis];
    if (!info.hasOrientation) {
        if (directions == glm::dmat3(1)) return lines;
        info.warnings.emplace_back(
            "MetaImage cannot keep turned axes without an anatomical orientation, which the volume "
            "lacks; the file says that +x is left, +y posterior and +z superior");
    }
    // With directions, no unit would mean millimetres.
    if (info.unit.empty()) lines += "DistanceUnits = ?";
    QStringList axes;
    for (int axis = 0; axis < rank; ++axis) axes += axis < 3 ? row(directions[axis], 0) : row(glm::dvec3(0), 1);
    lines += "TransformMatrix = " + axes.join(' ');
    if (info.hasOrientation)
        lines += "AnatomicalOrientation = " + orientationLetters(directions) + (rank > 3 ? "?" : "");
    return lines;
}

/// All but the name of the data file, which ends the header.
QString metaHeaderOf(VolumeInfo& info) {
    if (isComplex(info.type))
        info.warnings.emplace_back(
            "MetaImage has no complex type, so real and imaginary parts are written as channels");
    if (info.isColour != isColourByCustom(info))
        info.warnings.emplace_back("MetaImage cannot say whether channels are colours; three or four of uint8 are "
                                   "taken for such, and no others");

    QStringList lines = {"ObjectType = Image"};
    lines += metaGridOf(info);
    VolumeInfo described = info;
    if (isComplex(info.type)) described.semantics.channels.clear(); // each becomes two
    for (const auto& [key, value] : semanticKeysOf(described)) lines += key + " = " + value;
    warnOfLostAnnotations(info, "MetaImage",
                          {.timeStep = true,
                           .valueUnit = true,
                           .padding = true,
                           .channelNames = !isComplex(info.type),
                           .channelColours = !isComplex(info.type),
                           .intent = true,
                           .space = true});
    lines +=
        {"BinaryData = True",
         std::endian::native == std::endian::big ? "BinaryDataByteOrderMSB = True" : "BinaryDataByteOrderMSB = False",
         "CompressedData = False",
         "ElementNumberOfChannels = " + QString::number(info.channels * (isComplex(info.type) ? 2 : 1)),
         "ElementType = " + metaTypeOf(info.type),
         "ElementDataFile = "};
    return lines.join('\n');
}

void writeMetaImage(Volume& volume, const QString& path, const Progress& progress) {
    OutputFile file(path);
    // The format has fields for a rescale, but ITK and VTK pass over them.
    const Progress writing = applyRescale(volume, "MetaImage", progress);
    convertUnit(volume.info, "MetaImage", {"cm", "mm", "µm"});
    const QString header = metaHeaderOf(volume.info);
    const auto streamInto = [&](OutputFile& output) {
        streamVoxels(
            volume, VoxelOrder::ChannelsFirst, [&](auto bytes) { output.write(bytes); }, writing);
    };

    if (path.endsWith(".mhd", Qt::CaseInsensitive)) {
        commitDetached(file, path, header, streamInto);
    } else {
        file.write(header + "LOCAL\n");
        streamInto(file);
        file.commit();
    }
}

} // namespace

Writer metaImageWriter() {
    return {"MetaImage", {".mha", ".mhd"}, writeMetaImage};
}

} // namespace voxray
