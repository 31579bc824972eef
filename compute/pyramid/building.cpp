#include "compute/pyramid/building.hpp"

#include "compute/parallel.hpp"
#include "compute/volume/memory_source.hpp"

#include <utility>

namespace voxray {
namespace {

/// Passes slices down through the levels.
class Cascade {
public:
    Cascade(std::span<const PyramidLevel> levels, Interpolation downsampling, const LevelSink& sink)
        : levels_(levels), downsampling_(downsampling), sink_(sink), done_(levels.size()), unpaired_(levels.size()) {}

    void add(std::size_t level, const Array& slices) {
        const Shape& shape = slices.shape();
        sink_(level, done_[level], slices);
        const int first = std::exchange(done_[level], done_[level] + static_cast<int>(shape[2]));
        if (level + 1 == levels_.size()) return;
        if (levels_[level + 1].shrink.z == levels_[level].shrink.z) return passOn(level, slices);

        const auto part = [&](std::size_t from, std::size_t count) {
            return slices.view(from * shape[0] * shape[1], {shape[0], shape[1], count});
        };
        const std::size_t lead = first % 2, tail = done_[level] < levels_[level].size.z ? done_[level] % 2 : 0;
        if (lead > 0) {
            std::ranges::copy(part(0, 1).bytes(),
                              unpaired_[level].editBytes().begin() + std::ssize(part(0, 1).bytes()));
            passOn(level, unpaired_[level]);
        }
        if (shape[2] > lead + tail) passOn(level, part(lead, shape[2] - lead - tail));
        if (tail > 0) {
            unpaired_[level] = Array(slices.type(), {shape[0], shape[1], 2});
            std::ranges::copy(part(shape[2] - 1, 1).bytes(), unpaired_[level].editBytes().begin());
        }
    }

private:
    void passOn(std::size_t level, const Array& slices) {
        add(level + 1, halved(slices, levels_[level], levels_[level + 1], downsampling_));
    }

    std::span<const PyramidLevel> levels_;
    Interpolation downsampling_;
    const LevelSink& sink_;
    std::vector<int> done_;
    std::vector<Array> unpaired_; ///< a slice, with room for its partner
};

} // namespace

std::vector<PyramidLevel> levelsToBuild(const VolumeInfo& info) {
    const int coarsestLength = 16;
    return pyramidOf(info.size, info.spacing(), coarsestLength);
}

VolumeInfo describeLevel(const VolumeInfo& finest, const PyramidLevel& level) {
    return {.type = finest.type,
            .size = level.size,
            .rescale = finest.rescale,
            .worldFromVoxel = finestFromShrunk(level.shrink)};
}

Survey buildLevels(const VolumeField& field, std::span<const PyramidLevel> levels, Interpolation downsampling,
                   const LevelSink& sink, const Progress& progress) {
    const VolumeInfo& info = field.volume.info;
    Summariser summariser(info);
    CellRanges ranges(info);
    Cascade cascade(levels, downsampling, sink);
    const std::size_t slabBytes = 16 << 20;
    for (const VoxelBox& box : slabsOf(info, field.field, slabBytes / sizeInBytes(info.type))) {
        report(progress, static_cast<double>(box.origin.z) / info.size.z);
        const Array slab = field.volume.source->read(box);
        const std::function<void()> jobs[] = {[&] { cascade.add(0, slab); }, [&] { summariser.add(slab, box); },
                                              [&] { ranges.include(slab, box); }};
        forEachInParallel(std::size(jobs), [&](std::size_t job) { jobs[job](); });
    }
    return {summariser.finish(), std::move(ranges)};
}

Pyramid pyramidInMemory(const VolumeField& field, Interpolation downsampling, std::size_t overviewVoxels,
                        std::size_t bytes, const Progress& progress) {
    const VolumeInfo& info = field.volume.info;
    std::vector<PyramidLevel> levels = levelsToBuild(info);
    const auto voxelsOf = [&](std::size_t level) { return describeLevel(info, levels[level]).voxelCount(); };
    while (levels.size() > 1 && voxelsOf(levels.size() - 2) <= overviewVoxels) levels.pop_back();

    std::vector<Array> kept(levels.size());
    std::size_t used = 0;
    for (std::size_t level = levels.size() - 1; level > 0; --level) {
        used += voxelsOf(level) * sizeInBytes(info.type);
        if (used <= bytes || level + 1 == levels.size()) kept[level] = Array(info.type, {voxelsOf(level)});
    }
    const LevelSink sink = [&](std::size_t level, int firstSlice, const Array& slices) {
        if (kept[level].size() == 0) return;
        const std::size_t sliceBytes = slices.bytes().size() / slices.shape()[2];
        std::ranges::copy(slices.bytes(), &kept[level].editBytes()[firstSlice * sliceBytes]);
    };
    Pyramid pyramid{.summary = buildLevels(field, levels, downsampling, sink, progress).summary};
    for (std::size_t level = 1; level < levels.size(); ++level)
        if (kept[level].size() > 0)
            pyramid.levels.push_back(volumeInMemory(describeLevel(info, levels[level]), std::move(kept[level])));
    return pyramid;
}

} // namespace voxray
