#include "compute/volume/label_map.hpp"

#include "compute/algebra/totals.hpp"
#include "compute/error.hpp"
#include "compute/pyramid/pointwise_volume.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/resident_source.hpp"
#include "compute/volume/rows.hpp"

#include <set>

namespace voxray {
namespace {

template <class T> double labelValueOf(T element, const Rescale& rescale) {
    return isFinite(realValue(element)) ? rescale.valueOf(element) : 0;
}

std::vector<double> distinctValuesOf(const Volume& volume, int channel, const Progress& progress) {
    std::set<double> found{0};
    for (int timepoint = 0; timepoint < volume.info.timepoints; ++timepoint) {
        const Progress part = partOf(progress, timepoint, volume.info.timepoints);
        forEachRow(volume, {channel, timepoint}, part, [&](auto row, int, int) {
            for (std::size_t x = 0; x < row.size(); ++x)
                if (x == 0 || row[x] != row[x - 1]) found.insert(labelValueOf(row[x], volume.info.rescale));
            if (found.size() > maxLabels) throw Error("it has over 65,536 different values, so it is no label map");
        });
    }
    return {found.begin(), found.end()};
}

bool holdsPlainIntegers(const VolumeInfo& info) {
    return isInteger(info.type) && info.rescale == Rescale{};
}

/// A mask is its own indices, so one that was computed on a device need not leave it.
std::optional<LabelMap> residentMaskOf(const Volume& volume) {
    std::optional<LabelMap> map;
    if (volume.info.channels > 1 || !holdsPlainIntegers(volume.info)) return map;
    withResidence(volume, [&](const Device& device) {
        Workspace workspace(device, Precision::Single);
        const Term mask = Term::stored(workspace.take(volume));
        if (rangeOf(workspace, volume.info, mask) == ValueRange{0, 1})
            map = {{0, 1}, workspace.give(store(workspace, holding(volume.info, ElementType::UInt16), {mask}))};
    });
    return map;
}

} // namespace

LabelMap labelMapOf(const Volume& volume, int channel, const Progress& progress) {
    if (std::optional<LabelMap> mask = residentMaskOf(volume)) return std::move(*mask);
    const std::vector<double> values = distinctValuesOf(volume, channel, progress);
    VolumeInfo info = holding(volume.info, ElementType::UInt16);
    info.channels = 1;
    const auto indicesOf = [values, rescale = volume.info.rescale](std::span<const Array> stored) {
        Array indices(ElementType::UInt16, stored.front().shape());
        withElementType(stored.front().type(), [&]<class T>(T) {
            const HostEdit<std::uint16_t> edit = indices.edit<std::uint16_t>();
            std::size_t index = 0;
            std::ranges::transform(stored.front().read<T>(), edit.begin(), [&](T element) {
                const double value = labelValueOf(element, rescale);
                // A file's own coarse levels may hold values that are no labels.
                if (values[index] != value)
                    index = std::lower_bound(values.begin(), values.end() - 1, value) - values.begin();
                return static_cast<std::uint16_t>(index);
            });
        });
        return indices;
    };
    return {values, pointwiseVolume(std::move(info), volume, {channel}, Interpolation::Nearest, indicesOf)};
}

bool looksLikeLabels(const Field& field) {
    const Summary& summary = field.summary;
    if (summary.range == ValueRange{0, 1} && holdsPlainIntegers(field.volume.info)) return true;
    const auto isWhole = [](double value) { return value == std::floor(value); };
    if (summary.range.low != 0 || summary.range.high == 0 || !std::ranges::all_of(summary.sample, isWhole))
        return false;

    // In measured data, neighbours differ more often than not.
    double pairs = 0, differing = 0;
    const Rescale rescale = field.volume.info.rescale;
    const glm::ivec3 size = field.volume.info.size;
    const int slices = std::min(size.z, 8);
    const Volume looked =
        field.pyramid ? cropped(field.volume, {0, 0, (size.z - slices) / 2}, {size.x, size.y, slices}) : field.volume;
    forEachRow(looked, field.index, {}, [&](auto row, int, int) {
        for (std::size_t x = 1; x < row.size(); ++x) {
            if (labelValueOf(row[x], rescale) == 0 || labelValueOf(row[x - 1], rescale) == 0) continue;
            pairs += 1;
            differing += row[x] != row[x - 1] ? 1 : 0;
        }
    });
    return pairs > 0 && differing < 0.2 * pairs;
}

} // namespace voxray
