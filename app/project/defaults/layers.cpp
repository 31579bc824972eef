#include "app/project/defaults/layers.hpp"

#include "app/project/defaults/overlays.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layers/colour.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/layers/values.hpp"
#include "compute/error.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

/// Green and magenta come first, since people who confuse red and green can tell them apart.
glm::dvec3 channelColour(std::size_t index) {
    constexpr std::uint32_t usual[] = {0x33ff55, 0xff44ff, 0x33ddff, 0xffdd33, 0xff4433, 0x5566ff, 0xff9933, 0xdddddd};
    return index < std::size(usual) ? colourOfHex(usual[index]) : distinctColour(index);
}

/// With a tint that tells it from those before it, unless its file gives it one.
Layer tintedAfter(const Layer& layer, std::size_t others) {
    return withTint(layer, statedColourOf(*layer.field()).value_or(channelColour(others)));
}

bool addsLight(const Layer& layer) {
    return layer.kind().holdsAmounts && !layer.appearance.isSigned && layer.appearance.blend == LayerBlend::Add;
}

} // namespace

Layer layerOf(const Volume& volume, const LayerKind& kind, int channel, const Progress& progress) {
    if (channel >= volume.info.channels) throw Error("the volume has no channel " + std::to_string(channel + 1));
    return kind.layerOf(volume, channel, progress);
}

bool showsEachChannel(const VolumeInfo& volume, const LayerKind& kind) {
    return volume.channels <= (kind.holdsAmounts ? 16 : static_cast<int>(maxLayers));
}

std::vector<Layer> layersOf(const Volume& volume, const Progress& progress) {
    const VolumeInfo& info = volume.info;
    if (info.isColour) return {layerOf(volume, colourKind, 0, progress)};
    const LayerKind& kind = info.semantics.content == Content::Labels ? labelsKind : valuesKind;
    const int count = showsEachChannel(info, kind) ? info.channels : 1;
    std::vector<Layer> layers;
    for (int channel = 0; channel < count; ++channel) {
        Layer layer = layerOf(volume, kind, channel, partOf(progress, channel, count));
        if (count > 1 && kind.hasColourMap) layer = tintedAfter(withPreset(std::move(layer), "fluorescence"), channel);
        if (kind.hasColourMap) fitRangeToSeries(layer);
        layers.push_back(std::move(layer));
    }
    if (count > 1 && kind.hasColourMap) leaveHeadroom(layers);
    return layers;
}

Layer joining(std::span<const Layer> others, Layer layer) {
    if (const Geometry* const shape = layer.geometry();
        shape != nullptr && layer.appearance.colouring == GeometryColouring::Plain) {
        const auto alike = std::ranges::count_if(
            others, [&](const Layer& other) { return other.holdsGeometry() && other.geometry()->kind == shape->kind; });
        if (alike > 0) layer.appearance.tint = glm::round(distinctColour(alike) * 255.0) / 255.0;
    }
    if (!layer.kind().hasColourMap || layer.appearance.isSigned) return layer;
    const bool isOneChannel = layer.field()->volume.info.channels == 1;
    const auto beneath = std::ranges::find_if(others, addsLight);
    if (beneath != others.end() && isOneChannel && looksLikeSignedMap(layer.field()->summary))
        return withSign(std::move(layer));
    if (beneath == others.end() || layer.appearance.colourMap != 0) return layer;
    const bool isOnAnatomy = beneath->field()->volume.info.hasOrientation && isUnderlay(*beneath);
    return isOnAnatomy && isOneChannel ? asOverlayOn(*beneath, std::move(layer)) : tintedAfter(layer, others.size());
}

void settleOverlays(std::span<Layer> layers, std::size_t firstNew) {
    const bool hadGround = std::ranges::any_of(layers.first(firstNew), addsLight);
    if (std::ranges::none_of(layers, addsLight)) return;
    for (Layer& layer : layers.subspan(hadGround ? firstNew : 0))
        if (layer.appearance.isSigned) layer.appearance.blend = LayerBlend::Over;

    const auto isSolid = [](const Layer& layer) {
        return layer.isVisible && isUnderlay(layer) && layer.appearance.transfer.mostOpaque().opacity > 0.5;
    };
    const bool hadSolid = std::ranges::any_of(layers.first(firstNew), isSolid);
    if (std::ranges::none_of(layers, isSolid)) return;
    for (Layer& layer : layers.subspan(hadSolid ? firstNew : 0))
        layer.appearance.showsThrough = layer.labels() || layer.appearance.hidesBelowThreshold;
}

} // namespace voxray
