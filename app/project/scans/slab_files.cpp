#include "app/project/scans/slab_files.hpp"

#include "app/formats/streaming/strided_bytes.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/voxel_stream.hpp"
#include "compute/array/host_memory.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <QStorageInfo>
#include <QUuid>

#include <future>
#include <thread>

namespace voxray {
namespace {

/// A slip of the finger in a grid's size must not work for hours and then fill the drive.
void requireRoomOnDrive(const CheckpointedJob& job, double bytes, double written, const std::string& subject) {
    const auto room = static_cast<double>(QStorageInfo(job.pathOf({})).bytesAvailable());
    if (room >= 0 && bytes > room + written)
        throw Error(subject + " needs " + describeBytes(bytes) + " for its slabs, but its drive has " +
                    describeBytes(room + written) + " free; choose larger voxels, or another drive");
}

/// The slabs that a thread makes.
struct SlabQueue {
    std::vector<VoxelBox> boxes;
    std::vector<std::shared_future<Array>> slabs;
    std::jthread maker;
};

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

Volume slabsAsTheyCome(const VolumeInfo& info, std::vector<VoxelBox> slabs, SlabMaker make) {
    std::vector<std::promise<Array>> promises(slabs.size());
    const auto queue = std::make_shared<SlabQueue>();
    queue->boxes = slabs;
    for (std::promise<Array>& promise : promises) queue->slabs.emplace_back(promise.get_future());
    queue->maker = std::jthread([promises = std::move(promises), slabs = std::move(slabs),
                                 make = std::move(make)](const std::stop_token& stop) mutable {
        const Progress unlessStopped = [&](double) {
            if (stop.stop_requested()) throw Cancelled();
        };
        std::size_t slab = 0;
        try {
            for (; slab < slabs.size(); ++slab)
                promises[slab].set_value(make(slabs[slab], unlessStopped).source->read({.size = slabs[slab].size}));
        } catch (...) {
            for (; slab < slabs.size(); ++slab) promises[slab].set_exception(std::current_exception());
        }
    });
    return computedVolume(info, [queue, type = info.type](const VoxelBox& box) {
        const int depth = queue->boxes.front().size.z, first = box.origin.z / depth,
                  last = (box.origin.z + box.size.z - 1) / depth;
        if (const VoxelBox& own = queue->boxes[first]; first == last)
            return boxOf(queue->slabs[first].get(), planarStrides({.size = own.size}),
                         {box.origin - own.origin, box.size});
        Array voxels(type, shapeOf(box));
        for (int slab = first; slab <= last; ++slab)
            copyOverlap(queue->slabs[slab].get().bytes(), queue->boxes[slab], voxels.editBytes().span(), box);
        return voxels;
    });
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

    double written = 0;
    for (const FileRanges::ByteRange& range : files.ranges)
        written += static_cast<double>(QFileInfo(range.path).size());
    requireRoomOnDrive(job, static_cast<double>(info.fieldBytes()), written, "the volume");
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

Allocator mappedFilesIn(const CheckpointedJob& job, double bytes) {
    requireRoomOnDrive(job, bytes, 0, "iterating");
    return [start = job.pathOf("iterating-")](std::size_t size) {
        const auto file = std::make_shared<QFile>(start + QUuid::createUuid().toString(QUuid::Id128));
        uchar* const memory = file->open(QIODevice::ReadWrite) && file->resize(static_cast<qint64>(size))
                                  ? file->map(0, static_cast<qint64>(size))
                                  : nullptr;
        if (memory == nullptr) throw notWritten(file->errorString());
        // A scan has more pieces than a process may have open files. The mapping outlasts both.
        file->close();
        QFile::remove(file->fileName());
        return std::shared_ptr<std::byte>(file, reinterpret_cast<std::byte*>(memory));
    };
}

} // namespace voxray
