#include "compute/volume/regions.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/rows.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

/// Sums about the first value, so that a large mean does not swamp a small deviation.
struct Tally {
    double count = 0;
    double first = 0;
    double sum = 0;
    double squares = 0;
    ValueRange range;

    void add(double value) {
        if (!std::isfinite(value)) return;
        if (count == 0) first = value;
        count += 1;
        sum += value - first;
        squares += (value - first) * (value - first);
        range.include(value);
    }

    RegionStatistics of(double voxels, const VolumeInfo& grid) const {
        const double offset = sum / std::max(count, 1.0), variance = squares / std::max(count, 1.0) - offset * offset;
        return {voxels, voxels * std::abs(glm::determinant(grid.worldFromVoxel)), first + offset,
                std::sqrt(std::max(variance, 0.0)), range};
    }
};

/// At least one voxel of the values, and all that the labels in `box` may fall into.
VoxelBox valuesUnder(const VoxelBox& box, const glm::dmat4& voxelFromLabel, const VolumeField& values) {
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 place =
            voxelFromLabel * glm::dvec4(box.origin + (box.size - 1) * cellIn(glm::ivec3(2), corner), 1);
        low = glm::min(low, place);
        high = glm::max(high, place + 1.0);
    }
    const glm::dvec3 last = values.volume.info.size - 1;
    const glm::ivec3 first = glm::clamp(low, glm::dvec3(0), last);
    return {first, glm::ivec3(glm::clamp(high, glm::dvec3(0), last)) - first + 1, values.field};
}

/// `slab` holds the labels in `box`, and `all` the box `under` of the field of values that `info` describes.
void tallyAtLabels(const Array& slab, const VoxelBox& box, const glm::dmat4& voxelFromLabel, const Array& all,
                   const VoxelBox& under, const VolumeInfo& info, std::span<Tally> tallies) {
    withElementType(all.type(), [&]<class T>(T) {
        const std::span<const T> voxels = all.read<T>();
        auto label = slab.read<std::uint16_t>().begin();
        for (int row = 0; row < box.size.y * box.size.z; ++row) {
            const int y = row % box.size.y, z = box.origin.z + row / box.size.y;
            const glm::dvec3 start = glm::dvec3(voxelFromLabel * glm::dvec4(0, y, z, 1)) + 0.5;
            for (int x = 0; x < box.size.x; ++x, ++label) {
                const glm::dvec3 place = start + glm::dvec3(voxelFromLabel[0]) * static_cast<double>(x);
                if (std::min({place.x, place.y, place.z}) < 0 ||
                    glm::any(glm::greaterThanEqual(place, glm::dvec3(info.size))))
                    continue;
                const T stored = voxels[indexIn(under.size, glm::ivec3(place) - under.origin)];
                tallies[*label].add(info.rescale.valueOf(stored));
            }
        }
    });
}

} // namespace

RegionStatistics statisticsWithin(const VolumeField& values, std::span<const glm::dvec4> planes,
                                  const Progress& progress) {
    const VolumeInfo& info = values.volume.info;
    Tally tally;
    forEachRow(values.volume, values.field, progress, [&](auto row, int y, int z) {
        const auto [first, end] = stretchWithin(planes, info.size.x, y, z);
        for (int x = first; x < end; ++x) tally.add(info.rescale.valueOf(row[x]));
    });
    return tally.of(tally.count, info);
}

std::vector<RegionStatistics> statisticsOfLabels(const VolumeField& indices, std::size_t labelCount,
                                                 const std::optional<VolumeField>& values, const Progress& progress) {
    const VolumeInfo& grid = indices.volume.info;
    Array voxels;
    VoxelBox under;
    std::vector<std::size_t> counts(labelCount);
    std::vector<Tally> tallies(labelCount);
    forEachSlab(indices.volume, indices.field, progress, [&](const Array& slab, const VoxelBox& box) {
        for (const std::uint16_t label : slab.read<std::uint16_t>()) ++counts[label];
        if (!values) return;
        const auto& [info, source] = values->volume;
        const glm::dmat4 voxelFromLabel = glm::inverse(info.worldFromVoxel) * grid.worldFromVoxel;
        if (source->isStreamed() || voxels.size() == 0) {
            under = source->isStreamed() ? valuesUnder(box, voxelFromLabel, *values)
                                         : VoxelBox{.size = info.size, .field = values->field};
            voxels = source->read(under);
        }
        tallyAtLabels(slab, box, voxelFromLabel, voxels, under, info, tallies);
    });
    std::vector<RegionStatistics> all(labelCount);
    for (std::size_t label = 0; label < labelCount; ++label)
        all[label] = tallies[label].of(static_cast<double>(counts[label]), grid);
    return all;
}

} // namespace voxray
