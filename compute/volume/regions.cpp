#include "compute/volume/regions.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/compensated_sum.hpp"
#include "compute/volume/rows.hpp"

#include <glm/matrix.hpp>

#include <numeric>

namespace voxray {
namespace {

/// Of stored values. Their squares are taken about the first, so that a large mean does not swamp a small deviation,
/// and in a unit near the largest, so that they neither overflow nor vanish.
class Tally {
public:
    void add(double stored) {
        if (!std::isfinite(stored)) return;
        if (std::abs(stored) * scale_ > 0x1p100) fitScaleTo(stored);
        const double value = stored * scale_;
        if (count_ == 0) first_ = value;
        count_ += 1;
        values_.add(value);
        offsets_.add(value - first_);
        squares_.add((value - first_) * (value - first_));
        range_.include(stored);
    }

    /// Plain sums suffice within a row of moderate numbers, and several at once keep the processor busy.
    template <class T> void add(std::span<const T> row) {
        constexpr std::size_t lanes = 8;
        bool hasGaps = false;
        const ValueRange range = std::is_arithmetic_v<T> && sizeof(T) <= 4 ? rangeOf(row, hasGaps) : ValueRange{};
        const double largest = std::max(-range.low, range.high);
        const std::size_t whole = !range.isEmpty() && largest < 0x1p32 ? row.size() / lanes * lanes : 0;
        if (whole > 0) {
            if (largest * scale_ > 0x1p100) fitScaleTo(largest);
            if (count_ == 0) first_ = range.low * scale_;
            const double first = first_ / scale_;
            std::array<double, lanes> counts{}, values{}, offsets{}, squares{};
            for (std::size_t x = 0; x < whole; x += lanes)
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    const auto element = realValue(row[x + lane]);
                    const bool counted = isFinite(element);
                    const double value = counted ? static_cast<double>(element) : 0,
                                 offset = counted ? value - first : 0;
                    counts[lane] += counted ? 1 : 0;
                    values[lane] += value;
                    offsets[lane] += offset;
                    squares[lane] += offset * offset;
                }
            const auto sumOf = [](const std::array<double, lanes>& parts) {
                return std::reduce(parts.begin(), parts.end());
            };
            count_ += sumOf(counts);
            values_.add(sumOf(values) * scale_);
            offsets_.add(sumOf(offsets) * scale_);
            squares_.add(sumOf(squares) * scale_ * scale_);
            range_.include(range);
        }
        for (const T element : row.subspan(whole)) add(static_cast<double>(realValue(element)));
    }

    double count() const { return count_; }

    RegionStatistics of(double voxels, const VolumeInfo& grid, const Rescale& rescale) const {
        RegionStatistics statistics{voxels, voxels * std::abs(glm::determinant(glm::dmat3(grid.worldFromVoxel)))};
        if (count_ == 0) return statistics;
        const double offset = offsets_.value() / count_, variance = squares_.value() / count_ - offset * offset;
        statistics.mean = rescale.valueOf(std::clamp(values_.value() / count_ / scale_, range_.low, range_.high));
        statistics.deviation = std::sqrt(std::max(variance, 0.0)) / scale_ * std::abs(rescale.slope);
        statistics.range = rescaled(range_, rescale);
        return statistics;
    }

private:
    void fitScaleTo(double stored) {
        const double scale = std::ldexp(1.0, -std::min(std::ilogb(stored), 1000)), change = scale / scale_;
        scale_ = scale;
        first_ *= change;
        values_.scale(change);
        offsets_.scale(change);
        squares_.scale(change * change);
    }

    double scale_ = 0x1p1000; ///< a power of two, which changes no digit
    double count_ = 0;
    double first_ = 0;
    CompensatedSum values_;
    CompensatedSum offsets_;
    CompensatedSum squares_;
    ValueRange range_;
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
                tallies[*label].add(static_cast<double>(realValue(stored)));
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
        if (first < end) tally.add(row.subspan(first, end - first));
    });
    return tally.of(tally.count(), info, info.rescale);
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
        all[label] = tallies[label].of(static_cast<double>(counts[label]), grid,
                                       values ? values->volume.info.rescale : Rescale{});
    return all;
}

} // namespace voxray
