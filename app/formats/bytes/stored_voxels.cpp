#include "app/formats/bytes/stored_voxels.hpp"

#include "app/formats/bytes/voxel_file.hpp"
#include "app/formats/limits.hpp"
#include "compute/array/host_memory.hpp"

#include <QtEndian>

namespace voxray {

std::int64_t byteCountOf(const VolumeInfo& info) {
    auto bytes = static_cast<std::int64_t>(sizeInBytes(info.type));
    for (const int count : {info.size.x, info.size.y, info.size.z, info.channels, info.timepoints})
        bytes = limits::cappedProduct(bytes, count);
    return bytes;
}

std::int64_t checkedByteCountOf(const VolumeInfo& info) {
    const std::int64_t bytes = byteCountOf(info);
    if (bytes > limits::voxelBytes)
        throw Error("its header promises " + describeBytes(static_cast<double>(bytes)) +
                    " of voxels, over the limit of " + describeBytes(limits::voxelBytes) +
                    "; if that is right, export a part of it");
    return bytes;
}

Array allocateBytes(ElementType type, std::int64_t bytes) {
    try {
        return {type, {bytes / sizeInBytes(type)}};
    } catch (const Error& error) {
        throw Error(std::string(error.what()) + "; close other programs, or export a part of the volume");
    }
}

Array allocateVoxels(const VolumeInfo& info) {
    return allocateBytes(info.type, checkedByteCountOf(info));
}

void swapBytes(std::span<std::byte> bytes, ElementType type) {
    withElementType(type, [&](auto zero) {
        // The parts of a complex element keep their order.
        constexpr int width = sizeof(realValue(zero));
        qbswap<width>(bytes.data(), std::ssize(bytes) / width, bytes.data());
    });
}

Array readVoxels(VolumeInfo& info, const StoredVoxels& stored, const Progress& progress) {
    return readNarrowVoxels(info, stored, info.type, byteCountOf(info), progress);
}

Array readNarrowVoxels(VolumeInfo& info, const StoredVoxels& stored, ElementType storedType, std::int64_t storedBytes,
                       const Progress& progress) {
    const std::int64_t bytes = checkedByteCountOf(info);
    const qsizetype fileCount = stored.paths.size();
    const std::int64_t bytesEach = storedBytes / fileCount;
    const auto fileAt = [&](qsizetype index, const Progress& skipping) {
        return VoxelFile(stored.paths[index], stored, storedType, bytesEach, skipping);
    };

    for (qsizetype index = 0; index < fileCount; ++index) {
        report(progress, 0);
        VoxelFile file = fileAt(index, stage(progress, 0, 0));
        if (fileCount > 1 || storedType != info.type || storedBytes != bytes) continue;
        if (std::optional<Array> voxels = file.readAtOnce()) return std::move(*voxels);
    }

    Array voxels = allocateBytes(info.type, bytes);
    const HostEdit<std::byte> edit = voxels.editBytes();
    std::string warning;
    for (qsizetype index = 0; index < fileCount; ++index) {
        const Progress part = partOf(progress, index, fileCount);
        VoxelFile file = fileAt(index, stage(part, 0, 0));
        file.readOn(0, edit.span().subspan(index * bytesEach, bytesEach), part);
        if (warning.empty()) warning = file.warning();
    }
    if (!warning.empty()) info.warnings.push_back(warning);
    return voxels;
}

VoxelStrides interleavedStrides(const VolumeInfo& info) {
    const auto voxel = static_cast<std::size_t>(info.channels);
    const std::size_t row = voxel * info.size.x;
    return {voxel, row, row * info.size.y, 1, voxel * info.voxelCount()};
}

bool isColourByCustom(const VolumeInfo& info) {
    return info.type == ElementType::UInt8 && (info.channels == 3 || info.channels == 4);
}

} // namespace voxray
