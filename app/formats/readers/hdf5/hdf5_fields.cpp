#include "app/formats/readers/hdf5/hdf5_fields.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/readers/arrays/array_levels.hpp"
#include "app/formats/text.hpp"

namespace voxray {
namespace {

VolumeInfo infoOfHdf5Level(VolumeInfo info, const Hdf5Level& level) {
    info.size = checkedSize({level.shape[2], level.shape[1], level.shape[0]});
    info.type = level.datasets.front().type;
    info.worldFromVoxel = level.worldFromVoxel;
    return info;
}

} // namespace

const Hdf5Object& fieldDatasetAt(const Hdf5Outline& outline, const QByteArray& path) {
    const Hdf5Object* const dataset = outline.find(path);
    if (dataset != nullptr) dataset->requireReadable();
    if (dataset == nullptr || dataset->shape.size() != 3 || dataset->isUnwritten)
        throw Error("its dataset " + inQuotes(path) + " is missing or holds no voxels; export the file again");
    return *dataset;
}

Volume volumeOfHdf5Levels(const Hdf5Outline& outline, VolumeInfo info, int levelCount,
                          const std::function<Hdf5Level(int)>& levelAt, const OpenOptions& options) {
    noteFiles(info, outline.files);
    const Hdf5Level finest = levelAt(0);
    info = infoOfHdf5Level(std::move(info), finest);
    if (!mustStream(info, options)) {
        Array voxels = readHdf5Voxels(outline, finest.datasets, finest.shape, info, options.progress);
        return volumeInMemory(std::move(info), std::move(voxels));
    }
    const auto onDisk = [&](const Hdf5Level& level) {
        return hdf5OnDisk(outline, level.datasets, level.shape, {AxisRole::Z, AxisRole::Y, AxisRole::X},
                          infoOfHdf5Level(info, level), options);
    };
    std::vector<VoxelsOnDisk> levels{onDisk(finest)};
    try {
        while (std::ssize(levels) < levelCount) {
            VoxelsOnDisk level = onDisk(levelAt(static_cast<int>(levels.size())));
            requireCoarser(level.volume.info, levels.back().volume.info);
            levels.push_back(std::move(level));
        }
    } catch (const Error& error) {
        levels.front().volume.info.warnings.push_back(unusedLevels(static_cast<int>(levels.size()), error));
    }
    return streamedVolume(std::move(levels), options);
}

} // namespace voxray
