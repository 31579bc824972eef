#include "compute/volume/summary.hpp"

#include "compute/algebra/workspace.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/resident_source.hpp"
#include "compute/volume/rows.hpp"

#include <atomic>
#include <random>

namespace voxray {
namespace {

constexpr int maxCellsPerAxis = 48;
constexpr std::size_t sampleTarget = std::size_t{1} << 17;

/// Ascending. A fixed stride could fall in step with the rows, and see only one side of the volume.
std::vector<std::uint64_t> sampledOffsets(std::size_t voxelCount) {
    std::minstd_rand random; // unseeded: the same volume must give the same look
    const std::size_t longestGap = std::max<std::size_t>(2 * voxelCount / sampleTarget, 1);
    std::vector<std::uint64_t> offsets;
    for (std::size_t next = 0; next < voxelCount; next += 1 + random() % longestGap) offsets.push_back(next);
    return offsets;
}

Summary withEmptyCells(const VolumeInfo& info) {
    Summary summary;
    summary.cellSize = divideRoundingUp(info.size, glm::ivec3(maxCellsPerAxis));
    summary.cellCount = divideRoundingUp(info.size, summary.cellSize);
    summary.cells.resize(voxelsIn({.size = summary.cellCount}));
    return summary;
}

/// From one whose cells and sample hold stored values.
Summary completed(Summary summary, const Rescale& rescale) {
    std::erase_if(summary.sample, [](double stored) { return !isFinite(stored); });
    for (double& value : summary.sample) value = rescale.valueOf(value);
    for (ValueRange& cell : summary.cells) {
        cell = rescaled(cell, rescale);
        summary.range.include(cell);
    }
    if (summary.range.isEmpty()) summary.range = {0, 0};
    std::ranges::sort(summary.sample);
    return summary;
}

void surveyOnDevice(const Device& device, const Volume& volume, FieldIndex field, Summary& summary) {
    const VolumeInfo& info = volume.info;
    Workspace workspace(device, precisionFor(info.type));
    const std::shared_ptr<const Array> voxels = residentField(volume, field, device);
    Array ranges(workspace.realType(), {3, summary.cells.size()});
    const auto voxelsPerCell = static_cast<double>(voxelsIn({.size = summary.cellSize}));
    workspace.launchRows(workspace.kernelReading(info.type, "summary.cl", "rangeOfCells"), summary.cellCount, 1,
                         100 * voxelsPerCell,
                         {*voxels, overwrites(ranges), glm::ivec4(info.size, 0), glm::ivec4(summary.cellSize, 0)});
    const std::vector<double> numbers = workspace.numbersIn(ranges);
    for (std::size_t cell = 0; cell < summary.cells.size(); ++cell) {
        summary.cells[cell] = {numbers[3 * cell], numbers[3 * cell + 1]};
        summary.hasGaps = summary.hasGaps || numbers[3 * cell + 2] != 0;
    }

    const std::vector<std::uint64_t> offsets = sampledOffsets(info.voxelCount());
    Array sample(workspace.realType(), {offsets.size()});
    device.launch(workspace.kernelReading(info.type, "summary.cl", "gather"), {{offsets.size(), 1, 1}},
                  {static_cast<std::int64_t>(offsets.size()), *voxels,
                   Array::copyOf(std::span(offsets), {offsets.size()}), overwrites(sample)});
    summary.sample = workspace.numbersIn(sample);
}

} // namespace

double Summary::quantile(double fraction) const {
    if (sample.empty()) return range.at(fraction);
    return sample[static_cast<std::size_t>(
        std::lround(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(sample.size() - 1)))];
}

double Summary::fractionWithin(const ValueRange& values) const {
    if (sample.empty() || values.isEmpty()) return 0;
    const auto count = std::ranges::upper_bound(sample, values.high) - std::ranges::lower_bound(sample, values.low);
    return static_cast<double>(count) / static_cast<double>(sample.size());
}

Summariser::Summariser(const VolumeInfo& info)
    : rescale_(info.rescale), summary_(withEmptyCells(info)), offsets_(sampledOffsets(info.voxelCount())) {}

void Summariser::add(const Array& slab, const VoxelBox& box) {
    withElementType(slab.type(), [&]<class T>(T) {
        const std::span<const T> voxels = slab.read<T>();
        const std::size_t width = summary_.cellSize.x, rowLength = box.size.x;
        std::atomic<bool> hasGaps = summary_.hasGaps;
        // Each job has cells of its own.
        forEachInParallel(summary_.cellCount.y, [&](std::size_t cellY) {
            const int firstY = static_cast<int>(cellY) * summary_.cellSize.y;
            bool meetsGaps = false;
            for (int z = 0; z < box.size.z; ++z) {
                const int cellZ = (box.origin.z + z) / summary_.cellSize.z;
                for (int y = firstY; y < std::min(firstY + summary_.cellSize.y, box.size.y); ++y) {
                    const T* const row = &voxels[indexIn(box.size, {0, y, z})];
                    ValueRange* cell = &summary_.cells[indexIn(summary_.cellCount, {0, cellY, cellZ})];
                    for (std::size_t x = 0; x < rowLength; x += width)
                        cell++->include(rangeOf(std::span(row + x, std::min(width, rowLength - x)), meetsGaps));
                }
            }
            if (meetsGaps) hasGaps = true;
        });
        summary_.hasGaps = hasGaps;
        std::vector<double>& sample = summary_.sample;
        while (sample.size() < offsets_.size() && offsets_[sample.size()] < voxelsSeen_ + voxels.size())
            sample.push_back(static_cast<double>(realValue(voxels[offsets_[sample.size()] - voxelsSeen_])));
        voxelsSeen_ += voxels.size();
    });
}

Summary Summariser::finish() {
    return completed(std::move(summary_), rescale_);
}

Summary summarise(const Volume& volume, FieldIndex field, const Progress& progress) {
    Summary onDevice = withEmptyCells(volume.info);
    if (withResidence(volume, [&](const Device& device) { surveyOnDevice(device, volume, field, onDevice); }))
        return completed(std::move(onDevice), volume.info.rescale);

    Summariser summariser(volume.info);
    forEachSlab(volume, field, progress, [&](const Array& slab, const VoxelBox& box) { summariser.add(slab, box); });
    return summariser.finish();
}

} // namespace voxray
