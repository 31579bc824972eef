#include "compute/volume/statistics.hpp"

#include "compute/volume/compensated_sum.hpp"
#include "compute/volume/gathering.hpp"
#include "compute/volume/value_range.hpp"

namespace voxray {
namespace {

/// Sums of doubles near their limit would overflow. Scaling by a power of two avoids that and loses nothing.
double summingScale(const ValueRange& range) {
    return std::max(-range.low, range.high) > 0x1p900 ? 0x1p-120 : 1;
}

struct Sums {
    double count = 0;
    CompensatedSum values;
    double weight = 0;
    glm::dvec3 moment{0};

    void include(const Sums& other) {
        count += other.count;
        values.add(other.values);
        weight += other.weight;
        moment += other.moment;
    }
};

/// `lightest` is the stored value that has no weight.
template <class T> Sums rowSums(std::span<const T> row, double lightest, double scale) {
    Sums sums;
    for (std::size_t x = 0; x < row.size(); ++x) {
        const auto value = realValue(row[x]);
        if (!isFinite(value)) continue;
        const double scaled = static_cast<double>(value) * scale, weight = std::abs(scaled - lightest * scale);
        sums.count += 1;
        sums.values.add(scaled);
        sums.weight += weight;
        sums.moment.x += weight * static_cast<double>(x);
    }
    return sums;
}

/// The same for up to 16 bits. Unlike doubles, integers may be added in any order, so the loop vectorises.
template <class T> Sums exactRowSums(std::span<const T> row, T lightest) {
    constexpr std::size_t runLength = 256; // whose moment fits in 32 bits
    Sums sums{.count = static_cast<double>(row.size())};
    for (std::size_t first = 0; first < row.size(); first += runLength) {
        std::int32_t values = 0;
        std::uint32_t weights = 0, moment = 0;
        for (std::uint16_t x = 0; const T value : row.subspan(first, std::min(runLength, row.size() - first))) {
            const auto weight = static_cast<std::uint16_t>(std::max(value, lightest) - std::min(value, lightest));
            values += value;
            weights += weight;
            moment += std::uint32_t{weight} * x++;
        }
        sums.values.add(values);
        sums.weight += weights;
        sums.moment.x += moment + static_cast<double>(first) * weights;
    }
    return sums;
}

/// Only the first field has weight.
Sums sumsOf(const Volume& volume, double lightest, double scale, const Progress& progress) {
    const auto addRow = [&]<class T>(Sums& band, std::span<const T> row, int y, int z) {
        Sums sums;
        if constexpr (std::is_integral_v<T> && sizeof(T) <= 2)
            sums = exactRowSums(row, static_cast<T>(lightest));
        else
            sums = rowSums(row, lightest, scale);
        sums.moment = {sums.moment.x, sums.weight * y, sums.weight * z};
        band.include(sums);
    };
    Sums all;
    forEachField(volume.info, progress, [&](FieldIndex field, const Progress& part) {
        const auto sums = gathered<Sums>(volume, field, part, addRow);
        all.include(field == FieldIndex{} ? sums : Sums{sums.count, sums.values});
    });
    return all;
}

} // namespace

ValueRange storedRangeOf(const Volume& volume, const Progress& progress) {
    const auto addRow = [](ValueRange& band, auto row, int, int) {
        bool hasGaps = false;
        band.include(rangeOf(row, hasGaps));
    };
    ValueRange range;
    forEachField(volume.info, progress, [&](FieldIndex field, const Progress& part) {
        range.include(gathered<ValueRange>(volume, field, part, addRow));
    });
    return range;
}

std::optional<Statistics> measure(const Volume& volume, const Progress& progress) {
    const ValueRange stored = storedRangeOf(volume, stage(progress, 0, 0.3));
    if (stored.isEmpty()) return std::nullopt;

    // Weights are distances from the stored value that rescales to the minimum, whichever end that is.
    const Rescale& rescale = volume.info.rescale;
    const double scale = summingScale(stored);
    const double lightest = rescale.slope > 0 ? stored.low : stored.high;
    const Sums sums = sumsOf(volume, lightest, scale, stage(progress, 0.3, 1));

    // Rounding can carry it outside.
    const double mean = std::clamp(sums.values.value() / sums.count / scale, stored.low, stored.high);
    const ValueRange values = rescaled(stored, rescale);
    return Statistics{values.low, values.high, rescale.valueOf(mean),
                      sums.weight != 0 ? sums.moment / sums.weight : glm::dvec3(volume.info.size - 1) / 2.0};
}

} // namespace voxray
