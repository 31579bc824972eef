#include "render/raycaster/transfer_table.hpp"

#include "compute/device/work_size.hpp"
#include "kernels/render/cinematic/parameters.h"

#include <bit>
#include <cmath>

namespace voxray {
namespace {

constexpr std::size_t rowLength = 1024;
constexpr double maxRows = 128;
constexpr double entriesPerSegment = 128;

bool looksTheSame(const TransferPoint& one, const TransferPoint& other) {
    return one.opacity == other.opacity && (one.opacity == 0 || one.colour == other.colour);
}

struct ChangingPart {
    ValueRange values;
    double narrowestSegment = std::numeric_limits<double>::infinity();
};

ChangingPart changingPartOf(const std::vector<TransferPoint>& points, const ValueRange& data) {
    ChangingPart part;
    for (std::size_t next = 1; next < points.size(); ++next) {
        const TransferPoint &from = points[next - 1], &to = points[next];
        if (looksTheSame(from, to) || to.value < data.low || from.value > data.high) continue;
        part.values.include({std::max(from.value, data.low), std::min(to.value, data.high)});
        part.narrowestSegment = std::min(part.narrowestSegment, to.value - from.value);
    }
    if (part.values.isEmpty()) part.values = data;
    return part;
}

// A jump at an end of the domain needs entries on both its sides, and floats must be able to tell the ends apart.
ValueRange widenedForJumps(const ChangingPart& part, const ValueRange& data) {
    const double least = std::max({data.width() * 1e-5, std::abs(part.values.low) * 1e-12, 1e-300});
    if (part.narrowestSegment > 0 && part.values.width() > 0) return part.values;
    const double margin = std::max(part.values.width() / rowLength, least);
    return {part.values.low - margin, part.values.high + margin};
}

std::uint16_t fraction16(double fraction) {
    return static_cast<std::uint16_t>(std::lround(fraction * 65535));
}

/// `points` fill whole rows. Each of `factors` adds a copy of them, with its opacities that much lower.
TransferTable tableOf(const ValueRange& domain, std::span<const TransferPoint> points, std::span<const double> factors,
                      double depthInVoxels) {
    const std::size_t count = points.size();
    TransferTable table{domain, Array(ElementType::UInt16, {4, rowLength, count / rowLength * factors.size()}),
                        Array(ElementType::Int32, {count + 1})};
    const HostEdit<std::uint16_t> entries = table.entries.edit<std::uint16_t>();
    std::size_t next = 0;
    for (const double factor : factors) {
        for (const TransferPoint& point : points) {
            for (int channel = 0; channel < 3; ++channel) entries[next++] = fraction16(point.colour[channel]);
            // Opacity is given per voxel of depth, so the picture stays the same when the step changes.
            const double opacity = point.opacity * factor;
            entries[next++] = opacity > 0 ? fraction16(std::sqrt(1 - std::pow(1 - opacity, depthInVoxels))) : 0;
        }
    }
    const HostEdit<std::int32_t> visibleBefore = table.visibleBefore.edit<std::int32_t>();
    for (std::size_t entry = 0; entry < count; ++entry)
        visibleBefore[entry + 1] = visibleBefore[entry] + (entries[4 * entry + 3] != 0 ? 1 : 0);
    return table;
}

std::vector<double> factorsOf(const GradientOpacity& gradient) {
    std::vector<double> factors{1};
    for (int row = 1; row < kernel::gradientRows && !gradient.empty(); ++row)
        factors.push_back(factorAt(gradient, gradient.back().magnitude * (row - 1) / (kernel::gradientRows - 2)));
    return factors;
}

} // namespace

TransferTable tabulate(const TransferFunction& transfer, const GradientOpacity& gradient, const ValueRange& data,
                       double depthInVoxels) {
    const ChangingPart part = changingPartOf(transfer.points(), data);
    const ValueRange domain = widenedForJumps(part, data);
    const double wantedRows = std::ceil(domain.width() / part.narrowestSegment * entriesPerSegment / rowLength);
    const double mostRows = gradient.empty() ? maxRows : 4;
    std::vector<TransferPoint> points(static_cast<std::size_t>(wantedRows > 1 ? std::min(wantedRows, mostRows) : 1) *
                                      rowLength);
    const auto last = static_cast<double>(points.size() - 1);
    for (std::size_t entry = 0; entry < points.size(); ++entry)
        points[entry] = transfer.at(domain.at(static_cast<double>(entry) / last));

    // Whole regions can have exactly a point's value, as in a mask. They must get exactly its colour and opacity, not a
    // haze from the entry beside it. The end entries stand for all that lies beyond them, so they stay.
    for (const TransferPoint& point : transfer.points()) {
        const double entry = std::round((point.value - domain.low) / domain.width() * last);
        if (entry > 0 && entry < last) points[static_cast<std::size_t>(entry)] = transfer.at(point.value);
    }
    return tableOf(domain, points, factorsOf(gradient), depthInVoxels);
}

TransferTable tabulate(std::span<const Label> labels, double depthInVoxels) {
    const double opacity = 0.75;
    std::vector<TransferPoint> points((labels.size() / rowLength + 1) * rowLength);
    std::ranges::transform(labels, points.begin(), [&](const Label& label) {
        return TransferPoint{0, label.colour, label.isVisible ? opacity : 0};
    });
    return tableOf({0, static_cast<double>(points.size() - 1)}, points, factorsOf({}), depthInVoxels);
}

Array majorantMarksOf(const TransferTable& table) {
    const std::size_t bins = kernel::majorantBins, entriesPerBin = table.entryCount() / bins;
    const std::span<const std::uint16_t> entries = table.entries.read<std::uint16_t>();
    std::vector<std::uint8_t> marks(bins * bins);
    for (std::size_t last = 0; last < bins; ++last) {
        std::uint16_t root = 0;
        for (std::size_t entry = last * entriesPerBin; entry < (last + 1) * entriesPerBin; ++entry)
            root = std::max(root, entries[4 * entry + 3]);
        const auto depth =
            static_cast<float>(std::min<double>(-std::log1p(-std::pow(root / 65535.0, 2)), kernel::deepestStep));
        const int roundedUp =
            divideRoundingUp(std::bit_cast<int>(depth), 1 << kernel::majorantShift) - kernel::majorantBias;
        const auto mark = static_cast<std::uint8_t>(std::max<int>(roundedUp, kernel::firstMajorant));
        marks[last * bins + last] = mark;
        for (std::size_t first = 0; first < last; ++first)
            marks[first * bins + last] = std::max(marks[first * bins + last - 1], mark);
    }
    return Array::copyOf(std::span(marks), {bins, bins});
}

} // namespace voxray
