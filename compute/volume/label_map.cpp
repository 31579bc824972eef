#include "compute/volume/label_map.hpp"

#include "compute/algebra/totals.hpp"
#include "compute/pyramid/pointwise_volume.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/gathering.hpp"
#include "compute/volume/nearest_element.hpp"
#include "compute/volume/resident_source.hpp"

namespace voxray {
namespace {

/// Each id that occurs, with how many rows begin or end in it.
struct LabelCensus {
    std::map<LabelId, double> ends;

    void add(LabelId id, double count) {
        const auto [entry, isNew] = ends.try_emplace(id);
        entry->second += count;
        if (isNew && ends.size() >= maxLabels && ends.size() - ends.count(0) >= maxLabels)
            throw TooManyLabels("it has over 65,536 different values, which is more than a label map may have");
    }

    void include(const LabelCensus& other) {
        for (const auto& [id, count] : other.ends) add(id, count);
    }
};

LabelCensus censusOf(const Volume& volume, int channel, const Progress& progress) {
    const auto addRow = [&](LabelCensus& band, auto row, int, int) {
        const auto count = [&](auto element, double ends) {
            if (isFinite(realValue(element))) band.add(labelIdOf(element, volume.info.rescale, 0), ends);
        };
        count(row.front(), 1);
        count(row.back(), 1);
        for (std::size_t x = 1; x < row.size(); ++x)
            if (row[x] != row[x - 1]) count(row[x], 0);
    };
    LabelCensus census;
    for (int timepoint = 0; timepoint < volume.info.timepoints; ++timepoint)
        census.include(gathered<LabelCensus>(volume, {channel, timepoint},
                                             partOf(progress, timepoint, volume.info.timepoints), addRow));
    return census;
}

/// A mask is its own indices, so one that was computed on a device need not leave it.
std::optional<LabelMap> residentMaskOf(const Volume& volume) {
    std::optional<LabelMap> map;
    if (volume.info.channels > 1 || !isInteger(volume.info.type) || volume.info.rescale != Rescale{}) return map;
    withResidence(volume, [&](const Device& device) {
        Workspace workspace(device, Precision::Single);
        const Term mask = Term::stored(workspace.take(volume));
        if (rangeOf(workspace, volume.info, mask) == ValueRange{0, 1})
            map = {.ids = {0, 1},
                   .indices = workspace.give(store(workspace, holding(volume.info, ElementType::UInt16), {mask}))};
    });
    return map;
}

Volume indicesInto(const LabelMap& map, const Volume& volume, int channel) {
    VolumeInfo info = holding(volume.info, ElementType::UInt16);
    info.channels = 1;
    const auto indicesOf = [ids = map.ids, background = map.background,
                            rescale = volume.info.rescale](std::span<const Array> stored) {
        Array indices(ElementType::UInt16, stored.front().shape());
        withElementType(stored.front().type(), [&]<class T>(T) {
            const HostEdit<std::uint16_t> edit = indices.edit<std::uint16_t>();
            const std::span<const T> all = stored.front().read<T>();
            forEachInParallel((all.size() + bandVoxels - 1) / bandVoxels, [&](std::size_t band) {
                const std::size_t bandEnd = std::min((band + 1) * bandVoxels, all.size());
                for (std::size_t first = band * bandVoxels, end = 0; first < bandEnd; first = end) {
                    for (end = first + 1; end < bandEnd && all[end] == all[first];) ++end;
                    // A file's own coarse levels may hold values that are no labels.
                    const auto found =
                        std::lower_bound(ids.begin(), ids.end() - 1, labelIdOf(all[first], rescale, background));
                    std::ranges::fill(edit.span().subspan(first, end - first),
                                      static_cast<std::uint16_t>(found - ids.begin()));
                }
            });
        });
        return indices;
    };
    return pointwiseVolume(std::move(info), volume, {channel}, Interpolation::Nearest, indicesOf);
}

} // namespace

LabelMap labelMapOf(const Volume& volume, int channel, const Progress& progress) {
    if (std::optional<LabelMap> mask = residentMaskOf(volume)) return std::move(*mask);
    std::map<LabelId, double> census = censusOf(volume, channel, progress).ends;
    const bool hasZero = census.contains(0);
    LabelMap map{.background = census.contains(-1) && (!hasZero || census[-1] > census[0]) ? -1 : 0};
    const bool mayBeEnclosed = !census.contains(map.background) && census.size() > 1;
    census.try_emplace(map.background);
    const double rowEnds = 2.0 * volume.info.size.y * volume.info.size.z * volume.info.timepoints;
    for (const auto& [id, ends] : census) {
        map.ids.push_back(id);
        if (mayBeEnclosed && ends > 0.9 * rowEnds) map.enclosing = id;
    }
    map.indices = indicesInto(map, volume, channel);
    return map;
}

Volume keepingLabels(const Volume& labels, const Volume& indices, std::vector<bool> kept, LabelId background) {
    const double stored = labels.info.rescale.storedOf(background.nearestDouble());
    return computedVolume(labels.info, [labels, indices, stored, kept = std::move(kept)](const VoxelBox& box) {
        const Array all = labels.source->read(box), indexBox = indices.source->read(box);
        return withElementType(all.type(), [&]<class T>(T) {
            Array result(all.type(), all.shape());
            const T fill = nearestElement<T>(stored);
            std::ranges::transform(all.read<T>(), indexBox.read<std::uint16_t>(), result.edit<T>().begin(),
                                   [&](T element, std::uint16_t index) { return kept[index] ? element : fill; });
            return result;
        });
    });
}

} // namespace voxray
