#include "app/project/scans/slab_files.hpp"

#include "app/formats/streaming/strided_bytes.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/voxel_stream.hpp"
#include "compute/array/host_memory.hpp"

#include <QStorageInfo>

namespace voxray {
namespace {

/// A slip of the finger in a grid's size must not work for hours and then fill the drive.
void requireRoomOnDrive(const VolumeInfo& info, const FileRanges& files, const CheckpointedJob& job) {
    auto room = static_cast<double>(QStorageInfo(job.pathOf({})).bytesAvailable());
    if (room < 0) return;
    for (const FileRanges::ByteRange& range : files.ranges) room += static_cast<double>(QFileInfo(range.path).size());
    if (const auto bytes = static_cast<double>(info.fieldBytes()); bytes > room)
        throw Error("the volume needs " + describeBytes(bytes) + " for its slabs, but its drive has " +
                    describeBytes(room) + " free; choose larger voxels, or another drive");
}

} // namespace

Volume slabsInMemory(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                     const Progress& progress) {
    Array voxels(info.type, {info.voxelCount()});
    std::size_t filled = 0;
    const ByteSink append = [&](std::span<const std::byte> bytes) {
        std::ranges::copy(bytes, &voxels.editBytes()[std::exchange(filled, filled + bytes.size())]);
    };
    for (std::size_t index = 0; index < slabs.size(); ++index)
        streamVoxels(make(slabs[index], partOf(progress, index, slabs.size())), VoxelOrder::ChannelsLast, append, {});
    return volumeInMemory(info, std::move(voxels));
}

Volume slabsInFiles(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                    const CheckpointedJob& job, const Progress& progress) {
    // Another number of ranks cuts other slabs.
    const int depth = slabs.front().size.z;
    const QString name = QString("slab-of-%1").arg(depth);
    FileRanges files{.bytesEach = static_cast<std::int64_t>(info.fieldBytes() / info.size.z * depth),
                     .role = FileRole::Data};
    for (std::size_t index = 0; index < slabs.size(); ++index)
        files.ranges.push_back({job.pathOf(QString("%1-%2.raw").arg(name).arg(index))});

    requireRoomOnDrive(info, files, job);
    const auto pathOf = [&](std::size_t index) { return files.ranges[index].path; };
    const auto write = [&](std::size_t index, const Progress& part) {
        OutputFile file(pathOf(index));
        streamVoxels(make(slabs[index], part), VoxelOrder::ChannelsLast,
                     [&](std::span<const std::byte> bytes) { file.write(bytes); }, {});
        file.commit();
    };
    job.divide({name, slabs.size(), write, pathOf}, progress);
    return volumeInPlace(info, std::move(files), planarStrides(info));
}

} // namespace voxray
