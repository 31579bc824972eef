#include "render/defaults/layers.hpp"

#include "compute/error.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/label_map.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/defaults/presets.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

/// Green and magenta come first, since people who confuse red and green can tell them apart.
glm::dvec3 channelColour(std::size_t index) {
    constexpr std::uint32_t usual[] = {0x33ff55, 0xff44ff, 0x33ddff, 0xffdd33, 0xff4433, 0x5566ff, 0xff9933, 0xdddddd};
    return index < std::size(usual) ? colourOfHex(usual[index]) : distinctColour(index);
}

/// Black would show nothing.
std::optional<glm::dvec3> statedColourOf(const Field& field) {
    const std::optional<glm::dvec3> colour = field.volume.info.semantics.channel(field.index.channel).colour;
    return colour != glm::dvec3(0) ? colour : std::nullopt;
}

Layer labelLayerOf(const Volume& volume, int channel, const Progress& progress) {
    const LabelMap map = labelMapOf(volume, channel, stage(progress, 0, 0.5));
    std::vector<Label> labels;
    for (const LabelId id : map.ids)
        labels.push_back({.value = id,
                          .colour = defaultColourOf(id),
                          .isVisible = id != map.background && id != map.enclosing,
                          .isBackground = id == map.background});
    if (const std::shared_ptr<const LabelTable> table = volume.info.semantics.channel(channel).labels)
        labels = describedBy(*table, std::move(labels));
    return {.field = fieldOf(map.indices, {}, stage(progress, 0.5, 1)),
            .kind = LayerKind::Labels,
            .labels = std::make_shared<const std::vector<Label>>(std::move(labels)),
            .channel = channel};
}

/// What shows bright is matter, so the transfer function is the mirror image of that for the negated values.
Layer invertedLayerOf(Layer layer) {
    Volume negated = layer.field->volume;
    negated.info.rescale = {-negated.info.rescale.slope, -negated.info.rescale.intercept};
    const std::shared_ptr<const Field> mirror = fieldOf(negated, layer.field->index);
    std::vector<TransferPoint> points = withPreset({.field = mirror}, "solid").transfer.points();
    for (TransferPoint& point : points) point.value = -point.value;
    std::ranges::reverse(points);
    layer.transfer = TransferFunction(std::move(points));
    layer.preset.clear();
    layer.colourMap = invertedGreys;
    return layer;
}

Layer valueLayerOf(const Volume& volume, int channel, const Progress& progress) {
    std::shared_ptr<const Field> field = fieldOf(volume, {channel}, progress);
    // A series less its baseline begins blank, which says nothing of how the rest should look.
    for (const int later : {volume.info.timepoints / 2, volume.info.timepoints - 1})
        if (later > field->index.timepoint && field->summary.range.width() == 0)
            field = fieldOf(volume, {channel, later}, stage(progress, 1, 1));
    Layer layer = withPreset({.field = field, .channel = channel}, presetFor(*field));
    if (const std::optional<ValueRange> stated = statedRangeOf(*field)) layer.window = stated;
    if (volume.info.semantics.channel(channel).isInverted) return invertedLayerOf(std::move(layer));
    const std::optional<glm::dvec3> colour = statedColourOf(*field);
    return colour && colour != glm::dvec3(1) ? withTint(std::move(layer), *colour) : layer;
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
    return valueLayerOf(volume, channel, progress);
}

std::vector<Layer> layersOf(const Volume& volume, const Progress& progress) {
    const VolumeInfo& info = volume.info;
    if (info.isColour) return {layerOf(volume, LayerKind::Colour, 0, progress)};
    const bool holdsLabels = info.semantics.content == Content::Labels;
    const int count =
        info.channels <= (holdsLabels ? static_cast<int>(maxLayers) : maxChannelLayers) ? info.channels : 1;
    std::vector<Layer> layers;
    for (int channel = 0; channel < count; ++channel) {
        const LayerKind kind = holdsLabels ? LayerKind::Labels : LayerKind::Values;
        Layer layer = layerOf(volume, kind, channel, partOf(progress, channel, count));
        if (count > 1 && !holdsLabels) layer = tintedAfter(withPreset(std::move(layer), "fluorescence"), channel);
        layers.push_back(std::move(layer));
    }
    return layers;
}

Layer tintedAfter(const Layer& layer, std::size_t others) {
    return withTint(layer, statedColourOf(*layer.field).value_or(channelColour(others)));
}

std::vector<Label> describedBy(const LabelTable& table, std::vector<Label> labels) {
    for (Label& label : labels) {
        const auto row = table.find(label.value);
        if (row == table.end()) continue;
        const auto& [name, colour] = row->second;
        if (!name.empty()) label.name = name;
        if (colour) label.colour = glm::round(*colour * 255.0) / 255.0; // as a scene file keeps it
    }
    return labels;
}

glm::dvec3 defaultColourOf(LabelId id) {
    // Its last nine digits.
    const double rounded = std::abs(id.nearestDouble());
    if (rounded < 0x1p53 || rounded > 0x1p64) return distinctColour(static_cast<std::size_t>(std::fmod(rounded, 1e9)));
    const std::string digits = id.text();
    return distinctColour(std::stoul(digits.substr(digits.size() - 9)));
}

} // namespace voxray
