#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/voxel_stream.hpp"

#include <QtEndian>

namespace voxray {
namespace {

QByteArray npyHeaderOf(const VolumeInfo& info) {
    QByteArrayList shape;
    if (info.timepoints > 1) shape.append(QByteArray::number(info.timepoints));
    for (int axis = info.size.z > 1 || info.timepoints > 1 ? 2 : 1; axis >= 0; --axis)
        shape.append(QByteArray::number(info.size[axis]));
    if (info.channels > 1) shape.append(QByteArray::number(info.channels));
    const QByteArray type = QByteArray(QSysInfo::ByteOrder == QSysInfo::LittleEndian ? "<" : ">") +
                            nameOf(info.type).front() + QByteArray::number(qulonglong{sizeInBytes(info.type)});
    const QByteArray entries =
        "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape.join(", ") + "), }";
    // Version 1.0, padded so that the elements begin at a multiple of 64 bytes.
    const int wholeLength = 192, prefixLength = 10;
    return QByteArray("\x93NUMPY\x01\x00", 8) + static_cast<char>(wholeLength - prefixLength) + '\0' +
           entries.leftJustified(wholeLength - prefixLength - 1) + '\n';
}

void writeNpy(Volume& volume, const QString& path, const Progress& progress) {
    OutputFile file(path);
    VolumeInfo& info = volume.info;
    const Progress writing = applyRescale(volume, "NumPy", progress);
    if (info.worldFromVoxel != glm::dmat4(1) || !info.unit.empty())
        info.warnings.emplace_back("NumPy's format keeps no spacing, direction or position");
    if (info.fieldCount() > 1)
        info.warnings.emplace_back(
            "NumPy's format names no axes; they are time, z, y, x and channel, less those not needed");
    warnOfLostAnnotations(info, "NumPy's format", {});
    const QByteArray header = npyHeaderOf(info);
    file.write(std::as_bytes(std::span(header)));
    streamVoxels(
        volume, VoxelOrder::ChannelsFirst, [&](auto bytes) { file.write(bytes); }, writing);
    file.commit();
}

} // namespace

Writer npyWriter() {
    return {"NumPy", {".npy"}, writeNpy};
}

} // namespace voxray
