#include "app/scene/seen_volume.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/label_map.hpp"
#include "render/cleaning/cleaner.hpp"
#include "render/defaults/layers.hpp"

#include <glm/matrix.hpp>

#include <numeric>

namespace voxray {
namespace {

std::vector<int> countedUpTo(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

/// The indices are cleaned, and not the ids, of which a device would keep only 53 bits.
Volume labelsOfLayer(const Layer& layer, bool dropsHidden, const DeviceSupply& device, const Progress& progress) {
    Volume labels = channelOf(layer.source->volume, layer.channel), indices = layer.field->volume;
    labels.info.semantics.content = Content::Labels;
    std::vector<bool> kept;
    for (const Label& label : *layer.labels) kept.push_back(!label.isBackground && (label.isVisible || !dropsHidden));
    if (layer.cleanups.empty() && std::ranges::count(kept, false) <= 1) return labels;
    if (!layer.cleanups.empty())
        indices = Cleaner(device()).cleaned(indices, countedUpTo(1), countedUpTo(indices.info.timepoints),
                                            cleaningOf(layer), unseenValueOf(layer, {}), progress);
    return keepingLabels(labels, indices, std::move(kept), layer.labels->at(backgroundOf(*layer.labels)).value);
}

Volume valuesOfLayer(const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    const Volume& all = layer.source->volume;
    const bool isColour = layer.kind == LayerKind::Colour;
    if (layer.cleanups.empty()) return isColour ? all : channelOf(all, layer.channel);
    const std::vector<int> channels = isColour ? countedUpTo(all.info.channels) : std::vector{layer.channel};
    Volume cleaned = Cleaner(device()).cleaned(all, channels, countedUpTo(all.info.timepoints), cleaningOf(layer),
                                               std::nullopt, progress);
    Semantics& semantics = cleaned.info.semantics;
    semantics = (isColour ? all.info : infoOfChannel(all.info, layer.channel)).semantics;
    // For a type that has no gaps. In a CT, 0 would be water.
    const double empty = unseenValueOf(layer, Mode::Maximum).value_or(0);
    if (!semantics.padding && empty < 0) semantics.padding = {empty, empty};
    return cleaned;
}

Volume placedVolumeOf(const Layer& layer, bool dropsHiddenLabels, const DeviceSupply& device,
                      const Progress& progress) {
    Volume volume = layer.labels ? labelsOfLayer(layer, dropsHiddenLabels, device, progress)
                                 : valuesOfLayer(layer, device, progress);
    if (Content& content = volume.info.semantics.content; !layer.labels && content == Content::Labels)
        content = Content::Values;
    volume.info.segmentations.clear(); // they are layers of their own
    volume.info.worldFromVoxel = layer.placed().worldFromVoxel;
    return volume;
}

/// What the file said of the channel, and what the user has changed since.
ChannelDescription descriptionOf(const Layer& layer) {
    ChannelDescription description = layer.source->volume.info.semantics.channel(layer.channel);
    if (!layer.labels) {
        if (description.colour && layer.colourMap == 0) description.colour = layer.tint;
        if (description.displayRange && layer.window) description.displayRange = layer.window;
        return description;
    }
    LabelTable table;
    for (const Label& label : *layer.labels)
        if (!label.isBackground && (!label.name.empty() || label.colour != defaultColourOf(label.value)))
            table[label.value] = {label.name, label.colour};
    description.labels = table.empty() ? nullptr : std::make_shared<const LabelTable>(std::move(table));
    return description;
}

} // namespace

Volume volumeOfLayer(const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    Volume volume = placedVolumeOf(layer, false, device, progress);
    if (layer.kind != LayerKind::Colour) volume.info.semantics.channels = {descriptionOf(layer)};
    return volume;
}

std::vector<Layer> layersSavedWith(const Scene& scene, std::size_t index) {
    const Layer& chosen = scene.layers[index];
    if (chosen.kind == LayerKind::Colour) return {chosen};
    std::vector<Layer> layers;
    for (int channel = 0; channel < chosen.source->volume.info.channels; ++channel) {
        const auto showsIt = [&](const Layer& layer) {
            return layer.source == chosen.source && layer.channel == channel;
        };
        const auto found = std::ranges::find_if(scene.layers, showsIt);
        const Layer& layer = channel == chosen.channel || found == scene.layers.end() ? chosen : *found;
        // Of many channels one is shown at a time, and stands for the others. A layer that was removed stays away.
        const bool standsIn = !chosen.labels && chosen.source->volume.info.channels > maxChannelLayers;
        if (found == scene.layers.end() && !standsIn) continue;
        if (layer.placement == chosen.placement && layer.kind == chosen.kind)
            layers.emplace_back(layer).channel = channel;
    }
    return layers;
}

Volume seenVolumeOf(const Scene& scene, std::size_t index, bool dropsHiddenLabels, const DeviceSupply& device,
                    const Progress& progress) {
    const std::vector<Layer> layers = layersSavedWith(scene, index);
    std::vector<Volume> channels;
    ElementType widest = ElementType::UInt8;
    for (const Layer& layer : layers) {
        VolumeInfo& info = channels
                               .emplace_back(placedVolumeOf(layer, dropsHiddenLabels, device,
                                                            partOf(progress, channels.size(), layers.size())))
                               .info;
        if (layer.kind != LayerKind::Colour) info.semantics.channels = {descriptionOf(layer)};
        widest = std::max(widest, info.type);
    }
    // Only a cleaned channel has become floats.
    if (std::ranges::any_of(channels, [&](const Volume& channel) { return channel.info.type != widest; }))
        for (Volume& channel : channels) channel = retyped(channel, widest);

    Volume volume = joinedChannels(std::move(channels));
    const Layer& layer = scene.layers[index];
    if (layer.placement.scale != 1) volume.info.unit = unitOf(scene).toStdString();
    if (layer.placement != Placement{.scale = layer.placement.scale}) {
        // It was moved to meet the first layer, or else out of whichever space it was in.
        const Layer& first = scene.layers.front();
        const bool meetsFirst = first.source != layer.source && first.placement == Placement{};
        const VolumeInfo& world = first.source->volume.info;
        volume.info.hasOrientation = volume.info.hasOrientation || (meetsFirst && world.hasOrientation);
        if (volume.info.hasOrientation)
            volume.info.space = std::max(meetsFirst ? world.space : ReferenceSpace::Unknown, ReferenceSpace::Aligned);
    }
    return volume;
}

VoxelBox boxWithinCrop(const Scene& scene, const Layer& layer) {
    const VolumeInfo placed = layer.placed();
    const glm::dmat4 voxelFromFractions = glm::inverse(placed.worldFromVoxel) * worldFromCropFractions(scene);
    // A face that was not moved in cuts nothing, however far another layer reaches past it.
    const double endless = 1e6, rounding = 1e-6;
    const glm::dvec3 from = glm::mix(scene.cuts.cropFrom, glm::dvec3(-endless),
                                     glm::equal(scene.cuts.cropFrom, glm::dvec3(0))),
                     to =
                         glm::mix(scene.cuts.cropTo, glm::dvec3(endless), glm::equal(scene.cuts.cropTo, glm::dvec3(1)));
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 voxel =
            voxelFromFractions * glm::dvec4(glm::mix(from, to, glm::dvec3(cellIn(glm::ivec3(2), corner))), 1);
        low = glm::min(low, voxel);
        high = glm::max(high, voxel);
    }
    const glm::dvec3 last = placed.size - 1;
    const glm::ivec3 first = glm::clamp(glm::ceil(low - rounding), glm::dvec3(0), last),
                     end = glm::clamp(glm::floor(high + rounding), glm::dvec3(first), last) + 1.0;
    return layer.isCut ? VoxelBox{first, end - first} : VoxelBox{.size = placed.size};
}

} // namespace voxray
