#include "app/project/defaults/presets.hpp"

#include "app/project/appearance.hpp"
#include "app/project/defaults/overlays.hpp"
#include "app/project/layers/values.hpp"
#include "compute/error.hpp"
#include "render/scene/colour_map.hpp"

#include <cmath>

namespace voxray {
namespace {

constexpr glm::dvec3 rust{0.62, 0.27, 0.18}, blood{0.80, 0.22, 0.16}, skin{0.91, 0.67, 0.53};
constexpr glm::dvec3 sand{0.96, 0.84, 0.68}, ivory{1.0, 0.97, 0.90};

/// The opacity of a voxel with which 1/e of the light is left after that fraction of the volume's diameter. It makes a
/// look independent of the resolution.
double opacityToFadeOver(double fractionOfDiameter, const Field& field) {
    const VolumeInfo& info = field.volume.info;
    // A rod is seen across, through far less than its length.
    const glm::dvec3 sides = glm::dvec3(info.size) * info.spacing();
    const double middle = std::max(std::min(sides.x, sides.y), std::min(std::max(sides.x, sides.y), sides.z));
    return 1 - std::exp(-info.shortestEdge() / (std::min(2 * info.boundingRadius(), 8 * middle) * fractionOfDiameter));
}

TransferFunction solid(const Field& field) {
    const Landmarks& marks = field.landmarks;
    const double foot = std::lerp(marks.background, marks.edge, 0.7),
                 shoulder = std::lerp(marks.edge, marks.typical, 0.5);
    // Only anatomy looks like flesh.
    using Colours = std::array<glm::dvec3, 4>;
    const Colours colours =
        field.volume.info.hasOrientation
            ? Colours{rust, skin, sand, ivory}
            : Colours{{{0.30, 0.42, 0.58}, {0.60, 0.71, 0.84}, {0.80, 0.86, 0.93}, {0.98, 0.99, 1.0}}};
    return TransferFunction({{foot, colours[0], 0},
                             {marks.edge, colours[1], 0.3},
                             {shoulder, colours[2], 0.7},
                             {marks.top, colours[3], 0.9}});
}

TransferFunction translucent(const Field& field) {
    const Landmarks& marks = field.landmarks;
    return TransferFunction({{std::lerp(marks.background, marks.edge, 0.7), {0.25, 0.45, 0.80}, 0},
                             {marks.typical, {0.60, 0.80, 0.98}, opacityToFadeOver(0.25, field)},
                             {std::lerp(marks.typical, marks.top, 0.5), sand, opacityToFadeOver(0.08, field)},
                             {marks.top, ivory, opacityToFadeOver(0.004, field)}});
}

/// A factor on the depth to fade over. The sparser the foreground above `threshold`, the denser it is drawn, so that
/// thin vessels are as bright as a cloud.
double depthForForegroundAbove(double threshold, const Field& field) {
    const double filled = field.summary.fractionWithin({threshold, field.summary.range.high});
    return std::clamp(std::sqrt(filled / 0.1), 0.1, 1.0);
}

TransferFunction glow(const Field& field) {
    const ValueRange values{field.landmarks.background, field.landmarks.top};
    const double depth = depthForForegroundAbove(values.at(0.2), field);
    return TransferFunction({{values.at(0.06), {0.28, 0.16, 0.62}, 0},
                             {values.at(0.18), {0.78, 0.22, 0.48}, opacityToFadeOver(0.12 * depth, field)},
                             {values.at(0.38), {0.98, 0.46, 0.18}, opacityToFadeOver(0.025 * depth, field)},
                             {values.at(0.65), {1.0, 0.80, 0.32}, opacityToFadeOver(0.008 * depth, field)},
                             {values.at(1), {1.0, 1.0, 0.85}, opacityToFadeOver(0.002 * depth, field)}});
}

/// What is left of a signed map's look when it is taken as a plain scan.
TransferFunction signedLobes(const Field& field) {
    return transferOf(withSign({valuesOf(std::make_shared<const Field>(field))}));
}

/// A CT with no negative values was stored without its rescale, so its air and soft tissue must give the scale.
ValueRange valuesOfHounsfield(const ValueRange& units, const Field& field) {
    if (field.summary.range.low < 0) return units;
    const ValueRange airToTissue{field.landmarks.background, field.landmarks.typical};
    return {airToTissue.at((units.low + 1000) / 1040), airToTissue.at((units.high + 1000) / 1040)};
}

TransferFunction ctBone(const Field&) {
    return TransferFunction({{150, rust, 0}, {260, skin, 0.25}, {450, sand, 0.7}, {1000, ivory, 0.9}});
}

TransferFunction ctVessels(const Field&) {
    return TransferFunction(
        {{110, rust, 0}, {190, blood, 0.25}, {330, skin, 0.6}, {520, sand, 0.8}, {1000, ivory, 0.9}});
}

TransferFunction ctSkin(const Field&) {
    return TransferFunction({{-600, rust, 0}, {-350, skin, 0.7}, {100, skin, 0.8}, {500, ivory, 0.9}});
}

TransferFunction ctSoftTissue(const Field&) {
    return TransferFunction({{-30, rust, 0}, {30, rust, 0.12}, {90, blood, 0.3}, {200, skin, 0.6}, {500, ivory, 0.9}});
}

TransferFunction ctLung(const Field& field) {
    const glm::dvec3 air{0.35, 0.62, 0.92};
    return TransferFunction({{-940, air, 0},
                             {-820, air, opacityToFadeOver(0.15, field)},
                             {-600, {0.95, 0.85, 0.85}, opacityToFadeOver(0.03, field)},
                             {-420, blood, opacityToFadeOver(0.06, field)},
                             {-300, blood, 0}});
}

/// Darker tissue stays redder, which tells grey matter from white on a cut.
TransferFunction mrTissue(const Field& field) {
    const Landmarks& marks = field.landmarks;
    return TransferFunction({{marks.edge, rust, 0},
                             {std::lerp(marks.edge, marks.typical, 0.7), {0.86, 0.56, 0.52}, 0.35},
                             {std::lerp(marks.typical, marks.top, 0.35), sand, 0.8},
                             {marks.top, ivory, 0.9}});
}

TransferFunction mrVessels(const Field& field) {
    const ValueRange bright{std::lerp(field.landmarks.typical, field.landmarks.top, 0.6), field.summary.range.high};
    return TransferFunction({{bright.low, rust, 0}, {bright.at(0.2), blood, 0.5}, {bright.high, sand, 0.9}});
}

/// White, for a tint to colour. Its opacity rises with the square of the signal, which keeps the haze of the background
/// down.
TransferFunction fluorescence(const Field& field) {
    const ValueRange values =
        statedRangeOf(field).value_or(ValueRange{field.landmarks.background, field.landmarks.top});
    const double depth = depthForForegroundAbove(values.at(0.3), field);
    return TransferFunction({{values.at(0.1), glm::dvec3(0.55), 0},
                             {values.at(0.3), glm::dvec3(0.7), opacityToFadeOver(0.25 * depth, field)},
                             {values.at(0.6), glm::dvec3(0.9), opacityToFadeOver(0.04 * depth, field)},
                             {values.at(1), glm::dvec3(1), opacityToFadeOver(0.012 * depth, field)}});
}

/// A sharp contour, well inside the halo that blurring gives a map.
TransferFunction densityMap(const Field& field) {
    const Landmarks& marks = field.landmarks;
    const ValueRange values{std::lerp(marks.edge, marks.typical, 0.6), marks.top};
    return TransferFunction(
        {{values.low, {0.36, 0.62, 0.86}, 0}, {values.at(0.04), {0.50, 0.74, 0.94}, 0.98}, {values.high, ivory, 1}});
}

TransferFunction industrial(const Field& field) {
    const Landmarks& marks = field.landmarks;
    const glm::dvec3 steel{0.70, 0.76, 0.84}, brass{0.98, 0.78, 0.38};
    return TransferFunction({{marks.edge, steel, 0},
                             {std::lerp(marks.edge, marks.typical, 0.3), steel, 0.9},
                             {std::lerp(marks.typical, marks.top, 0.4), steel, 0.9},
                             {marks.top, brass, 1}});
}

/// With opacity by gradient, only boundaries are left.
TransferFunction glass(const Field& field) {
    const Landmarks& marks = field.landmarks;
    const double opacity = opacityToFadeOver(0.06, field);
    return TransferFunction({{std::lerp(marks.background, marks.edge, 0.5), {0.62, 0.76, 0.92}, 0},
                             {marks.edge, {0.72, 0.84, 0.96}, opacity},
                             {marks.top, ivory, opacity}});
}

constexpr Preset allPresets[] = {{"solid", "Solid", solid},
                                 {"translucent", "Translucent", translucent},
                                 {"glass", "Glass", glass, {}, true},
                                 {"glow", "Glow", glow},
                                 {"signed", "Signed", signedLobes},
                                 {overlayPreset, "Overlay", solid},
                                 {"ct-bone", "CT bone", ctBone, ValueRange{-450, 1350}},
                                 {"ct-soft-tissue", "CT soft tissue", ctSoftTissue, ValueRange{-160, 240}},
                                 {"ct-vessels", "CT vessels", ctVessels, ValueRange{-150, 550}},
                                 {"ct-lung", "CT lung", ctLung, ValueRange{-1350, 150}},
                                 {"ct-skin", "CT skin", ctSkin, ValueRange{-160, 240}},
                                 {"mr-tissue", "MR tissue", mrTissue},
                                 {"mr-vessels", "MR vessels", mrVessels},
                                 {"fluorescence", "Fluorescence", fluorescence},
                                 {"cryo-em", "Cryo-EM", densityMap},
                                 {"industrial", "Industrial CT", industrial}};

double halfwayUp(const TransferFunction& transfer) {
    const std::vector<TransferPoint>& points = transfer.points();
    const double half = transfer.mostOpaque().opacity / 2;
    const auto crosses = [&](const TransferPoint& from, const TransferPoint& to) {
        return from.opacity < half && to.opacity >= half;
    };
    const auto below = std::ranges::adjacent_find(points, crosses);
    if (below == points.end()) return transfer.threshold();
    return std::lerp(below[0].value, below[1].value, (half - below[0].opacity) / (below[1].opacity - below[0].opacity));
}

} // namespace

std::span<const Preset> presets() {
    return allPresets;
}

std::string_view presetFor(const Field& field) {
    const Summary& summary = field.summary;
    if (looksLikeHounsfield(summary)) return "ct-bone";
    // Reconstructions and density maps ring below 0, and have no orientation.
    if (field.volume.info.hasOrientation ? looksLikeSignedMap(summary) : looksSigned(summary)) return "signed";
    if (field.volume.info.unit == "Å" && field.landmarks.foregroundFraction < 0.25) return "cryo-em";
    if (!looksDiffuse(summary)) return "solid";
    // A microscopist expects the slices' colour.
    return field.volume.info.unit == "µm" || field.volume.info.unit == "nm" ? "fluorescence" : "glow";
}

Layer withPreset(Layer layer, std::string_view name) {
    const Preset* const preset = std::ranges::find(allPresets, name, &Preset::name);
    if (preset == std::end(allPresets)) throw Error("there is no preset \"" + std::string(name) + "\"");
    TransferFunction transfer = preset->transferFor(*layer.field());
    layer = withoutSign(std::move(layer));
    layer.appearance.window = layer.appearance.greyRange ? std::nullopt : statedRangeOf(*layer.field());
    if (preset->hounsfieldWindow) {
        const ValueRange values = valuesOfHounsfield(transfer.span(), *layer.field());
        if (values != transfer.span()) transfer = transfer.spanning(values);
        layer.appearance.window = valuesOfHounsfield(*preset->hounsfieldWindow, *layer.field());
    }
    layer = withTransfer(std::move(layer), std::move(transfer));
    layer.appearance.preset = name;
    if (name == "signed" && layer.kind().hasColourMap) return withSign(std::move(layer));
    if (name == overlayPreset) layer.appearance.isoValue = overlayThresholdOf(*layer.field());
    if (name == "fluorescence" && !layer.appearance.hidesBelowThreshold)
        layer.appearance.isoValue = layer.field()->landmarks.edge;
    if (preset->showsBoundaries) layer.appearance.gradientOpacity = boundariesOf(*layer.field(), 0.5);
    if (layer.appearance.tint != glm::dvec3(1)) layer = withTint(layer, layer.appearance.tint);
    return layer;
}

bool isInHounsfieldUnits(const Layer& layer) {
    const Preset* const preset = std::ranges::find(allPresets, layer.appearance.preset, &Preset::name);
    return looksLikeHounsfield(layer.field()->summary) || layer.field()->volume.info.semantics.unit == "HU" ||
           (preset != std::end(allPresets) && preset->hounsfieldWindow);
}

std::span<const CtWindow> ctWindows() {
    static constexpr CtWindow all[] = {{"brain", "Brain", 80, 40},
                                       {"lung", "Lung", 1500, -600},
                                       {"bone", "Bone", 1800, 400},
                                       {"abdomen", "Abdomen", 400, 50}};
    return all;
}

void setCtWindow(Layer& layer, const CtWindow& window) {
    setRange(layer, {window.level - window.width / 2, window.level + window.width / 2});
}

Layer withTint(Layer layer, glm::dvec3 colour) {
    layer.appearance.tint = colour;
    layer.appearance.colourMap = 0;
    layer.appearance.transfer =
        layer.appearance.transfer.recoloured([&](double fraction) { return colour * (0.6 + 0.4 * fraction); });
    return layer;
}

Layer withColourMap(Layer layer, int map) {
    layer.appearance.tint = glm::dvec3(1);
    layer.appearance.colourMap = map;
    // Straight lines between a few points would miss the map's colours.
    std::vector<TransferPoint> points = layer.appearance.transfer.points();
    const ValueRange values = layer.appearance.transfer.span();
    for (int eighth = 1; eighth < 8; ++eighth) {
        const double value = values.at(eighth / 8.0);
        const auto isNear = [&](const TransferPoint& point) {
            return std::abs(point.value - value) <= values.width() / 16;
        };
        if (std::ranges::none_of(points, isNear)) points.push_back(layer.appearance.transfer.at(value));
    }
    layer.appearance.transfer =
        TransferFunction(points).recoloured([&](double fraction) { return colourMaps().at(map).at(fraction); });
    return layer;
}

double steepGradientOf(const Field& field) {
    return (field.landmarks.typical - field.landmarks.background) / field.volume.info.shortestEdge();
}

GradientOpacity boundariesOf(const Field& field, double steepness) {
    if (steepness <= 0) return {};
    const double full = steepness * steepGradientOf(field);
    return {{full / 8, 0}, {full, 1}};
}

Layer withTransfer(Layer layer, TransferFunction transfer) {
    layer = withoutSign(std::move(layer));
    Appearance& appearance = layer.appearance;
    appearance.preset.clear();
    appearance.gradientOpacity.clear();
    appearance.transfer = std::move(transfer);
    appearance.isoValue =
        appearance.hidesBelowThreshold ? appearance.transfer.threshold() : halfwayUp(appearance.transfer);
    return layer;
}

} // namespace voxray
