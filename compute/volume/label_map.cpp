#include "compute/volume/label_map.hpp"

#include "compute/algebra/totals.hpp"
#include "compute/device/work_size.hpp"
#include "compute/pyramid/pointwise_volume.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/gathering.hpp"
#include "compute/volume/label_runs.hpp"
#include "compute/volume/nearest_element.hpp"
#include "compute/volume/resident_source.hpp"

#include <cstring>

namespace voxray {
namespace {

template <class T> std::uint64_t bitsOfElement(T element) {
    const auto real = realValue(element);
    std::uint64_t bits = 0;
    std::memcpy(&bits, &real, sizeof real);
    return bits;
}

/// The finite elements that occur, by their bits.
struct LabelCensus {
    KeyNumbering elements;
    std::vector<double> ends; ///< how many rows begin or end in each

    void add(std::uint64_t bits, double count) {
        const std::uint32_t number = elements.add(bits);
        if (number >= maxLabels)
            throw TooManyLabels("it has over 4,194,304 different values, which is more than a label map may have");
        if (number == ends.size()) ends.push_back(0);
        ends[number] += count;
    }

    void include(const LabelCensus& other) {
        for (std::size_t at = 0; at < other.ends.size(); ++at) add(other.elements.keys()[at], other.ends[at]);
    }
};

LabelCensus censusOf(const Volume& volume, int channel, const Progress& progress) {
    const auto addRow = [&](LabelCensus& band, auto row, int, int) {
        forEachRun(row, [&](auto element, int first, int end) {
            if (isFinite(realValue(element)))
                band.add(bitsOfElement(element), (first == 0 ? 1 : 0) + (end == std::ssize(row) ? 1 : 0));
        });
    };
    LabelCensus census;
    for (int timepoint = 0; timepoint < volume.info.timepoints; ++timepoint)
        census.include(gathered<LabelCensus>(volume, {channel, timepoint},
                                             partOf(progress, timepoint, volume.info.timepoints), addRow));
    return census;
}

/// In the order of their numbers. Two may be one id, as 0 and −0 are.
std::vector<LabelId> idsOfElements(const KeyNumbering& elements, const VolumeInfo& info) {
    std::vector<LabelId> ids;
    withElementType(info.type, [&]<class T>(T) {
        for (const std::uint64_t bits : elements.keys()) {
            decltype(realValue(T{})) real{};
            std::memcpy(&real, &bits, sizeof real);
            ids.push_back(labelIdOf(real, info.rescale, 0));
        }
    });
    return ids;
}

/// From a stored element to its label's index.
struct LabelLookup {
    KeyNumbering elements;
    std::vector<std::uint32_t> indices; ///< by the elements' numbers
    std::vector<LabelId> ids;
    LabelId background;
    Rescale rescale;

    std::uint32_t indexOfId(LabelId id) const {
        return static_cast<std::uint32_t>(std::lower_bound(ids.begin(), ids.end() - 1, id) - ids.begin());
    }

    template <class Index, class T> Array indicesOf(const Array& stored) const {
        Array result(elementTypeOf<Index>(), stored.shape());
        const HostEdit<Index> edit = result.edit<Index>();
        const std::span<const T> all = stored.read<T>();
        forEachInParallel(divideRoundingUp(all.size(), bandVoxels), [&](std::size_t band) {
            const std::size_t start = band * bandVoxels;
            forEachRun(
                all.subspan(start, std::min(bandVoxels, all.size() - start)), [&](T element, int first, int end) {
                    // A file's own coarse levels may hold values that are no labels.
                    const std::optional<std::uint32_t> number = elements.find(bitsOfElement(element));
                    const std::uint32_t index =
                        number ? indices[*number] : indexOfId(labelIdOf(element, rescale, background));
                    std::ranges::fill(edit.span().subspan(start + first, end - first), static_cast<Index>(index));
                });
        });
        return result;
    }
};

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

Volume indicesInto(const std::shared_ptr<const LabelLookup>& lookup, const Volume& volume, int channel) {
    const bool isWide = lookup->ids.size() > std::size_t{1} << 16;
    VolumeInfo info = holding(volume.info, isWide ? ElementType::UInt32 : ElementType::UInt16);
    info.channels = 1;
    const auto indicesOf = [=](std::span<const Array> stored) {
        return withElementType(stored.front().type(), [&]<class T>(T) {
            return isWide ? lookup->indicesOf<std::uint32_t, T>(stored.front())
                          : lookup->indicesOf<std::uint16_t, T>(stored.front());
        });
    };
    return pointwiseVolume(std::move(info), volume, {channel}, Interpolation::Nearest, indicesOf);
}

} // namespace

LabelMap labelMapOf(const Volume& volume, int channel, const Progress& progress) {
    if (std::optional<LabelMap> mask = residentMaskOf(volume)) return std::move(*mask);
    LabelCensus census = censusOf(volume, channel, progress);
    const std::vector<LabelId> found = idsOfElements(census.elements, volume.info);
    std::map<LabelId, double> ends;
    for (std::size_t at = 0; at < found.size(); ++at)
        if (census.ends[at] > 0) ends[found[at]] += census.ends[at];

    LabelMap map{.ids = found};
    std::ranges::stable_sort(map.ids); // which is quick where they came nearly in order
    map.ids.erase(std::unique(map.ids.begin(), map.ids.end()), map.ids.end());
    const auto occurs = [&](LabelId id) { return std::ranges::binary_search(map.ids, id); };
    map.background = occurs(-1) && (!occurs(0) || ends[-1] > ends[0]) ? -1 : 0;
    if (!occurs(map.background)) {
        const double rowEnds = 2.0 * volume.info.size.y * volume.info.size.z * volume.info.timepoints;
        for (const auto& [id, count] : ends)
            if (map.ids.size() > 1 && count > 0.9 * rowEnds) map.enclosing = id;
        map.ids.insert(std::ranges::lower_bound(map.ids, map.background), map.background);
    }

    LabelLookup lookup{std::move(census.elements), {}, map.ids, map.background, volume.info.rescale};
    for (const LabelId id : found) lookup.indices.push_back(lookup.indexOfId(id));
    map.indices = indicesInto(std::make_shared<const LabelLookup>(std::move(lookup)), volume, channel);
    return map;
}

Volume keepingLabels(const Volume& labels, const Volume& indices, std::vector<bool> kept, LabelId background) {
    const double stored = labels.info.rescale.storedOf(background.nearestDouble());
    return computedVolume(labels.info, [labels, indices, stored, kept = std::move(kept)](const VoxelBox& box) {
        const Array all = labels.source->read(box), indexBox = indices.source->read(box);
        return withElementType(all.type(), [&]<class T>(T) {
            Array result(all.type(), all.shape());
            const T fill = nearestElement<T>(stored);
            withIndices(indexBox, [&](auto ofElements) {
                std::ranges::transform(all.read<T>(), ofElements, result.edit<T>().begin(),
                                       [&](T element, std::size_t index) { return kept[index] ? element : fill; });
            });
            return result;
        });
    });
}

} // namespace voxray
