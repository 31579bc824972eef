#include "render/defaults/layers.hpp"

#include "compute/error.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/label_map.hpp"
#include "render/defaults/presets.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

/// Green and magenta come first, since people who confuse red and green can tell them apart.
glm::dvec3 channelColour(std::size_t index) {
    constexpr std::uint32_t usual[] = {0x33ff55, 0xff44ff, 0x33ddff, 0xffdd33, 0xff4433, 0x5566ff, 0xff9933, 0xdddddd};
    return index < std::size(usual) ? colourOfHex(usual[index]) : distinctColour(index);
}

Layer labelLayerOf(const Volume& volume, int channel, const Progress& progress) {
    const LabelMap map = labelMapOf(volume, channel, stage(progress, 0, 0.5));
    std::vector<Label> labels;
    for (const double value : map.values)
        labels.push_back({.value = value,
                          .colour = distinctColour(static_cast<std::size_t>(std::fmod(std::abs(value), 1e9))),
                          .isVisible = value != 0});
    return {.field = fieldOf(map.indices, {}, stage(progress, 0.5, 1)),
            .kind = LayerKind::Labels,
            .labels = std::make_shared<const std::vector<Label>>(std::move(labels)),
            .channel = channel};
}

Layer colourLayerOf(const Volume& volume, const Progress& progress) {
    if (volume.info.channels < 3) throw Error("a layer of colour needs three channels");
    Layer layer{.field = fieldOf(brightnessOf(volume), {}, stage(progress, 0, 0.4)), .kind = LayerKind::Colour};
    for (int channel = 0; channel < 3; ++channel)
        layer.colours[channel] = fieldOf(volume, {channel}, stage(progress, 0.4 + 0.2 * channel, 0.6 + 0.2 * channel));
    return withPreset(std::move(layer), "solid");
}

} // namespace

Layer layerOf(const Volume& volume, LayerKind kind, int channel, const Progress& progress) {
    if (channel >= volume.info.channels) throw Error("the volume has no channel " + std::to_string(channel + 1));
    if (kind == LayerKind::Labels) return labelLayerOf(volume, channel, progress);
    if (kind == LayerKind::Colour) return colourLayerOf(volume, progress);
    std::shared_ptr<const Field> field = fieldOf(volume, {channel}, progress);
    // A series less its baseline begins blank, which says nothing of how the rest should look.
    for (const int later : {volume.info.timepoints / 2, volume.info.timepoints - 1})
        if (later > field->index.timepoint && field->summary.range.width() == 0)
            field = fieldOf(volume, {channel, later}, stage(progress, 1, 1));
    return withPreset({.field = field, .channel = channel}, presetFor(*field));
}

std::vector<Layer> layersOf(const Volume& volume, std::size_t others, const Progress& progress) {
    if (volume.info.isColour) return {layerOf(volume, LayerKind::Colour, 0, progress)};
    const int count = volume.info.channels <= maxChannelLayers ? volume.info.channels : 1;
    std::vector<Layer> layers;
    for (int channel = 0; channel < count; ++channel) {
        Layer layer = layerOf(volume, LayerKind::Values, channel, partOf(progress, channel, count));
        if (count == 1 && others > 0 && looksLikeLabels(*layer.field))
            return {layerOf(volume, LayerKind::Labels, 0, stage(progress, 1, 1))};
        if (count > 1) layer = withPreset(std::move(layer), "fluorescence");
        if (count > 1 || others > 0) layer = withTint(std::move(layer), channelColour(others + channel));
        layers.push_back(std::move(layer));
    }
    return layers;
}

} // namespace voxray
