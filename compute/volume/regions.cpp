#include "compute/volume/regions.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/compensated_sum.hpp"
#include "compute/volume/gathering.hpp"
#include "compute/volume/label_runs.hpp"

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
        const ValueRange range =
            std::is_arithmetic_v<T> && sizeof(T) <= 4 && row.size() >= lanes ? rangeOf(row, hasGaps) : ValueRange{};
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

    void include(Tally other) {
        if (other.count_ == 0) return;
        if (count_ == 0) {
            *this = other;
            return;
        }
        const double scale = std::min(scale_, other.scale_);
        changeScaleTo(scale);
        other.changeScaleTo(scale);
        const double shift = other.first_ - first_;
        count_ += other.count_;
        values_.add(other.values_);
        offsets_.add(other.offsets_);
        offsets_.add(other.count_ * shift);
        squares_.add(other.squares_);
        squares_.add(2 * shift * other.offsets_.value());
        squares_.add(other.count_ * shift * shift);
        range_.include(other.range_);
    }

    RegionStatistics of(const VolumeInfo& grid, const Rescale& rescale) const {
        RegionStatistics statistics{count_, count_ * std::abs(glm::determinant(glm::dmat3(grid.worldFromVoxel)))};
        if (count_ == 0) return statistics;
        const double offset = offsets_.value() / count_, variance = squares_.value() / count_ - offset * offset;
        statistics.mean = rescale.valueOf(std::clamp(values_.value() / count_ / scale_, range_.low, range_.high));
        statistics.deviation = std::sqrt(std::max(variance, 0.0)) / scale_ * std::abs(rescale.slope);
        statistics.range = rescaled(range_, rescale);
        return statistics;
    }

private:
    void fitScaleTo(double stored) { changeScaleTo(std::ldexp(1.0, -std::min(std::ilogb(stored), 1000))); }

    void changeScaleTo(double scale) {
        const double change = scale / scale_;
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

/// The values at the centres of a row of labels, from the nearest voxels.
template <class T> class RowOfValues {
public:
    /// `voxels` are the box `under` of a field of that `size`. The row's centres lie `step` apart from `start` on.
    RowOfValues(std::span<const T> voxels, const VoxelBox& under, glm::ivec3 size, glm::dvec3 start, glm::dvec3 step,
                int width)
        : end_(width) {
        const auto placeOf = [&](int x) { return start + 0.5 + step * static_cast<double>(x); };
        const auto isWithin = [&](int x) {
            const glm::dvec3 place = placeOf(x);
            return glm::all(glm::greaterThanEqual(place, glm::dvec3(0))) &&
                   glm::all(glm::lessThan(place, glm::dvec3(size)));
        };
        while (first_ < end_ && !isWithin(first_)) ++first_;
        while (first_ < end_ && !isWithin(end_ - 1)) --end_;
        if (first_ == end_) return;
        const auto cellOf = [&](int x) { return glm::ivec3(placeOf(x)) - under.origin; };
        // A straight line that meets a row's voxels at both ends does so in between, as on a shared grid.
        if (cellOf(end_ - 1) - cellOf(first_) == glm::ivec3(end_ - 1 - first_, 0, 0)) {
            values_ = voxels.subspan(indexIn(under.size, cellOf(first_)), end_ - first_);
            return;
        }
        picked_.resize(end_ - first_);
        for (int x = first_; x < end_; ++x) picked_[x - first_] = voxels[indexIn(under.size, cellOf(x))];
        values_ = picked_;
    }

    /// Without those that lie outside the field.
    std::span<const T> between(int first, int end) const {
        first = std::clamp(first, first_, end_);
        return values_.subspan(first - first_, std::clamp(end, first_, end_) - first);
    }

private:
    int first_ = 0;
    int end_;
    std::vector<T> picked_;
    std::span<const T> values_;
};

/// `labels` are those in `box`, and `voxels` the box `under` of a field of values of that `size`.
template <class Index, class T>
TalliesByLabel<Tally> talliesAtLabels(std::span<const Index> labels, const VoxelBox& box, std::size_t background,
                                      const glm::dmat4& voxelFromLabel, std::span<const T> voxels,
                                      const VoxelBox& under, glm::ivec3 size) {
    const auto addRow = [&](TalliesByLabel<Tally>& band, std::span<const Index> row, int y, int z) {
        std::optional<RowOfValues<T>> values;
        forEachRun(row, [&](Index index, int first, int end) {
            if (index == background) return;
            if (!values)
                values.emplace(voxels, under, size, voxelFromLabel * glm::dvec4(0, y, z, 1), voxelFromLabel[0],
                               box.size.x);
            band.of(index).add(values->between(first, end));
        });
    };
    return gatheredRows<TalliesByLabel<Tally>>(labels, box, addRow);
}

} // namespace

RegionStatistics statisticsOfValues(std::span<const double> values) {
    Tally tally;
    for (const double value : values) tally.add(value);
    return tally.of({.worldFromVoxel = glm::dmat4(0)}, {});
}

RegionStatistics statisticsWithin(const VolumeField& values, std::span<const glm::dvec4> planes,
                                  const Progress& progress) {
    const VolumeInfo& info = values.volume.info;
    const auto tally = gathered<Tally>(values.volume, values.field, progress, [&](Tally& band, auto row, int y, int z) {
        const auto [first, end] = stretchWithin(planes, info.size.x, y, z);
        if (first < end) band.add(row.subspan(first, end - first));
    });
    return tally.of(info, info.rescale);
}

std::vector<RegionStatistics> statisticsOfLabels(const VolumeField& indices, std::size_t labelCount,
                                                 std::size_t background, const VolumeField& values,
                                                 const Progress& progress) {
    const VolumeInfo &grid = indices.volume.info, &info = values.volume.info;
    const VoxelSource& source = *values.volume.source;
    const glm::dmat4 voxelFromLabel = glm::inverse(info.worldFromVoxel) * grid.worldFromVoxel;
    Array voxels;
    VoxelBox under;
    std::vector<Tally> tallies(labelCount);
    forEachSlab(indices.volume, indices.field, progress, [&](const Array& slab, const VoxelBox& box) {
        if (source.isStreamed() || voxels.size() == 0) {
            under = source.isStreamed() ? valuesUnder(box, voxelFromLabel, values)
                                        : VoxelBox{.size = info.size, .field = values.field};
            voxels = source.read(under);
        }
        withElementType(voxels.type(), [&]<class T>(T) {
            const std::span<const T> stored = voxels.read<T>();
            withIndices(slab, [&](auto labels) {
                talliesAtLabels(labels, box, background, voxelFromLabel, stored, under, info.size).addTo(tallies);
            });
        });
    });
    std::vector<RegionStatistics> all(labelCount);
    std::ranges::transform(tallies, all.begin(), [&](const Tally& tally) { return tally.of(grid, info.rescale); });
    return all;
}

} // namespace voxray
