#include "compute/algebra/histograms.hpp"

#include "compute/algebra/totals.hpp"
#include "kernels/compute/arguments.h"

#include <bit>
#include <map>
#include <numeric>

namespace voxray {
namespace {

using BinCounts = std::vector<std::uint64_t>;

/// The histogram of a kernel in histogram.cl, whose own arguments are `binning`.
BinCounts countedInBins(Workspace& workspace, const DeviceVolume& volume, const char* function, int bins,
                        std::initializer_list<KernelArgument> binning) {
    const Device& device = workspace.device();
    const KernelName name = workspace.kernelReading(volume.info.type, "histogram.cl", function);
    const bool isCpu = device.info().sharesHostMemory();
    const std::size_t items = workspace.groupItems(name);
    BinCounts counts(bins);
    Array histogram(ElementType::UInt32, {counts.size()});
    const auto add = [&](const Array& voxels) {
        // Clearing and summing a group's histogram must cost little beside filling it.
        const std::size_t ownBins = isCpu ? bins : std::min<int>(bins, kernel::localBins);
        const std::size_t groups = std::clamp<std::size_t>(
            voxels.size() / (isCpu ? 32 : 4) / std::max(ownBins, 8 * items), 1, isCpu ? 64 : 2048);
        Array scratch(ElementType::UInt32, {isCpu ? groups * bins : 1});
        const std::size_t mostVoxels = 1 << 30; // which a count holds
        workspace.inStretches(voxels.size(), 50, mostVoxels, [&](std::size_t first, std::size_t end) {
            const std::array<std::int64_t, 2> stretch{static_cast<std::int64_t>(first), static_cast<std::int64_t>(end)};
            std::ranges::fill(histogram.edit<std::uint32_t>(), 0);
            std::vector<KernelArgument> arguments{
                voxels, stretch[0], stretch[1], updates(histogram), overwrites(scratch), bins};
            arguments.insert(arguments.end(), binning);
            device.launch(name, {{groups * items, 1, 1}, {items, 1, 1}}, arguments);
            std::ranges::transform(counts, histogram.read<std::uint32_t>(), counts.begin(), std::plus());
        });
    };
    for (const FieldIndex field : fieldsOf(volume.info)) {
        if (!volume.streamed) {
            add(*volume.field(field));
            continue;
        }
        for (const VoxelBox& slab : slabsOf(volume.info, field, 1 << 22)) add(volume.streamed->read(slab));
    }
    return counts;
}

/// Radix selection: a value's key is an integer of the same order, and each pass over the voxels finds its next digit.
class RankSelection {
public:
    RankSelection(Workspace& workspace, const DeviceVolume& volume)
        : workspace_(workspace), volume_(volume), keyBits_(8 * static_cast<int>(sizeInBytes(workspace.realType()))),
          digitBits_(workspace.device().info().sharesHostMemory() || volume.streamed
                         ? 16
                         : std::countr_zero<unsigned>(kernel::localBins)) {}

    std::uint64_t count() {
        const BinCounts& top = digitsAfter(0, keyBits_);
        return std::reduce(top.begin(), top.end());
    }

    /// Ranks count from 0.
    double valueOfRank(std::uint64_t rank) {
        std::uint64_t prefix = 0;
        for (int unknownBits = keyBits_; unknownBits > 0; unknownBits -= digitBits_) {
            const BinCounts& counts = digitsAfter(prefix, unknownBits);
            std::size_t digit = 0;
            while (rank >= counts.at(digit)) rank -= counts[digit++];
            prefix = prefix * counts.size() + digit;
        }
        const std::uint64_t sign = std::uint64_t{1} << (keyBits_ - 1),
                            bits = (prefix & sign) != 0 ? prefix ^ sign : ~prefix;
        return keyBits_ == 64 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }

private:
    const BinCounts& digitsAfter(std::uint64_t prefix, int unknownBits) {
        BinCounts& counts = known_[{prefix, unknownBits}];
        const int digitBits = std::min(digitBits_, unknownBits);
        if (counts.empty())
            counts =
                countedInBins(workspace_, volume_, "countDigits", 1 << digitBits, {prefix, unknownBits - digitBits});
        return counts;
    }

    Workspace& workspace_;
    const DeviceVolume& volume_;
    int keyBits_;
    int digitBits_; ///< fewer where passes are cheap, and only local memory counts quickly
    std::map<std::pair<std::uint64_t, int>, BinCounts> known_; ///< since neighbouring ranks share most passes
};

/// The last bin of the lower class. Of equally good ones, the first.
std::size_t binThatSeparates(const BinCounts& counts) {
    long double total = 0, moment = 0;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        total += counts[bin];
        moment += static_cast<long double>(counts[bin]) * bin;
    }
    long double below = 0, momentBelow = 0, greatest = 0;
    std::size_t best = 0;
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        below += counts[bin];
        momentBelow += static_cast<long double>(counts[bin]) * bin;
        if (below == 0 || below == total) continue;
        const long double gap = (moment - momentBelow) / (total - below) - momentBelow / below;
        if (const long double variance = below * (total - below) * gap * gap; variance > greatest) {
            greatest = variance;
            best = bin;
        }
    }
    return best;
}

} // namespace

double percentileOf(Workspace& workspace, const DeviceVolume& volume, double percent) {
    RankSelection selection(workspace, volume);
    if (selection.count() == 0) return NAN;
    const double place = percent / 100 * static_cast<double>(selection.count() - 1), part = place - std::floor(place);
    const auto rank = static_cast<std::uint64_t>(place);
    const double lower = selection.valueOfRank(rank), upper = part > 0 ? selection.valueOfRank(rank + 1) : lower;
    return std::isinf(lower) || std::isinf(upper) ? lower + upper : std::lerp(lower, upper, part);
}

double otsuThresholdOf(Workspace& workspace, const DeviceVolume& volume) {
    const Term value = Term::stored(volume), isFinite(Operation::Less, {{Operation::Absolute, {value}}, HUGE_VAL});
    const auto [low, high] = rangeOf(workspace, volume.info, where(isFinite, value, NAN));
    if (!(low < high)) return low == high ? low : NAN;

    const bool hasLevels = isInteger(volume.info.type) && high - low < 1 << 16;
    const int bins = hasLevels ? static_cast<int>(high - low) + 1 : 256;
    const double width = hasLevels ? 1 : high / bins - low / bins;
    std::vector<double> edges(bins + 1);
    for (int bin = 0; bin <= bins; ++bin) edges[bin] = 2 * (low / 2 + width / 2 * bin); // halves do not overflow
    if (!hasLevels) edges.back() = high;
    const std::size_t bin =
        binThatSeparates(countedInBins(workspace, volume, "countValues", bins, {workspace.table(edges)}));
    return hasLevels ? edges[bin] : edges[bin] + width / 2;
}

} // namespace voxray
