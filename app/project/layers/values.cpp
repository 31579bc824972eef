#include "app/project/layers/values.hpp"

#include "app/project/appearance.hpp"
#include "app/project/cleaning/cleaner.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/measures/wording.hpp"
#include "app/project/sources/source.hpp"
#include "compute/calculator/value.hpp"
#include "compute/volume/channels.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

constexpr double endless = 1e300; // JSON has no infinity

/// Where the opacity is enough to be seen. Fainter fog would join all components into one.
std::vector<ValueRange> rangesShownBy(const TransferFunction& transfer) {
    const std::vector<TransferPoint>& points = transfer.points();
    const double faintest = std::min(0.01, 0.1 * transfer.mostOpaque().opacity);
    std::vector<ValueRange> ranges;
    if (points.front().opacity > faintest) ranges.push_back({-endless, endless});
    for (std::size_t next = 1; next < points.size(); ++next) {
        const TransferPoint &from = points[next - 1], &to = points[next];
        if ((from.opacity > faintest) == (to.opacity > faintest)) continue;
        const double crossing =
            std::lerp(from.value, to.value, (faintest - from.opacity) / (to.opacity - from.opacity));
        if (to.opacity > faintest) ranges.push_back({crossing, endless});
        if (from.opacity > faintest) ranges.back().high = crossing;
    }
    return ranges;
}

/// What shows bright is solid, so the transfer function is the mirror image of that for the negated values.
Layer inverted(Layer layer) {
    Volume negated = layer.field()->volume;
    negated.info.rescale = {-negated.info.rescale.slope, -negated.info.rescale.intercept};
    const Layer mirror = withPreset({valuesOf(fieldOf(negated, layer.field()->index))}, "solid");
    std::vector<TransferPoint> points = mirror.appearance.transfer.points();
    for (TransferPoint& point : points) point.value = -point.value;
    std::ranges::reverse(points);
    layer.appearance.transfer = TransferFunction(std::move(points));
    layer.appearance.preset.clear();
    layer.appearance.colourMap = invertedGreys;
    return layer;
}

Layer valueLayerOf(const Volume& volume, int channel, const Progress& progress) {
    std::shared_ptr<const Field> field = fieldOf(volume, {channel}, progress);
    // A series less its baseline begins blank, which says nothing of how the rest should look.
    for (const int later : {volume.info.timepoints / 2, volume.info.timepoints - 1})
        if (later > field->index.timepoint && field->summary.range.width() == 0)
            field = fieldOf(volume, {channel, later}, stage(progress, 1, 1));
    Layer layer = withPreset({.payload = valuesOf(field), .channel = channel}, presetFor(*field));
    if (layer.appearance.isSigned) return layer;
    if (const std::optional<ValueRange> stated = statedRangeOf(*field)) layer.appearance.window = stated;
    if (volume.info.semantics.channel(channel).isInverted) return inverted(std::move(layer));
    const std::optional<glm::dvec3> colour = statedColourOf(*field);
    return colour && colour != glm::dvec3(1) ? withTint(std::move(layer), *colour) : layer;
}

} // namespace

const LayerKind valuesKind{
    .name = "values", .title = "Values", .layerOf = valueLayerOf, .holdsAmounts = true, .hasColourMap = true};

std::optional<glm::dvec3> statedColourOf(const Field& field) {
    const std::optional<glm::dvec3> colour = field.volume.info.semantics.channel(field.index.channel).colour;
    return colour != glm::dvec3(0) ? colour : std::nullopt;
}

std::shared_ptr<const Payload> Values::withFields(const FieldChange& change) const {
    return valuesOf(change(field()));
}

void Values::classify(const Layer& layer, const Depiction& how, RenderLayer& drawn) const {
    const Appearance& appearance = layer.appearance;
    const double opacity = std::min(appearance.opacity, 1.0);
    if (isProjection(how.mode)) {
        applyColourScale(layer, how.isSlice ? windowOf(layer) : greyRangeOf(layer, how.mode), drawn);
        drawn.isAdditive = appearance.blend == LayerBlend::Add;
        drawn.isNearest = how.isSlice && appearance.isNearest;
        if (!isUnderlay(layer)) drawn.opacity = opacity;
        // A mean along a whole ray reaches no threshold that was meant for voxels.
        if (how.mode == Mode::Average && !how.isSlice && (appearance.isSigned || !drawn.isAdditive)) {
            drawn.hidden.reset();
            drawn.isAdditive = true;
        }
        return;
    }
    if (how.hasCutFaces || (how.mode == Mode::Isosurface && !hasCurve(layer)))
        applyColourScale(layer, windowOf(layer), drawn);
    if (how.mode == Mode::Isosurface) {
        drawn.isoValue = appearance.isoValue;
        drawn.transfer =
            hasCurve(layer) ? appearance.transfer : TransferFunction({{0, drawn.colourAt(drawn.isoValue), 1}});
        drawn.opacity = opacity;
    } else {
        drawn.transfer = transferOf(layer);
        drawn.gradientOpacity = appearance.gradientOpacity;
        drawn.density = appearance.density * appearance.opacity;
    }
}

bool Values::mayShow(const Layer& layer, Mode mode, const ValueRange& values) const {
    const Appearance& appearance = layer.appearance;
    const TransferFunction& transfer = appearance.transfer;
    if (appearance.isSigned) return std::max(values.high, -values.low) >= std::abs(appearance.isoValue);
    if (showsTransfer(mode) && hasCurve(layer))
        return transfer.highestOpacityWithin(values) > 0.05 * transfer.mostOpaque().opacity;
    if (!isProjection(mode) || appearance.hidesBelowThreshold) return values.high >= appearance.isoValue;
    return mode == Mode::Minimum || values.high > greyRangeOf(layer, mode).at(0.15);
}

std::vector<ValueRange> Values::foreground(const Layer& layer, Mode mode) const {
    const double threshold = layer.appearance.isoValue;
    if (layer.appearance.isSigned) return {{-endless, -std::abs(threshold)}, {std::abs(threshold), endless}};
    if (showsTransfer(mode)) return rangesShownBy(transferOf(layer));
    return {{mode == Mode::Isosurface || layer.appearance.hidesBelowThreshold ? threshold : field()->landmarks.edge,
             endless}};
}

std::optional<double> Values::unseenValue(const Layer& layer, const Field& of, Mode mode) const {
    const Summary& summary = of.summary;
    if (layer.appearance.isSigned && layer.appearance.hidesBelowThreshold && layer.appearance.isoValue != 0) return 0;
    // The same in most modes, so that the slices and the 3D view share their voxels.
    const double empty =
        looksSigned(summary) ? summary.quantile(0.5) : std::min(summary.quantile(0.05), of.landmarks.background);
    if (isProjection(mode) && looksSigned(summary)) return std::nullopt; // zero would read as "no change"
    if (mode == Mode::Maximum || mode == Mode::Average) return empty;
    if (mode == Mode::Minimum) return summary.range.high;
    const Appearance& appearance = layer.appearance;
    for (const double value : {empty, summary.range.low, summary.range.high})
        if (mode == Mode::Isosurface ? value < appearance.isoValue : transferOf(layer).at(value).opacity == 0)
            return value;
    return std::nullopt;
}

Volume Values::cleanedChannels(const Layer& layer, Volume uncleaned, std::span<const int> channels,
                               const DeviceSupply& device, const Progress& progress) const {
    Semantics& semantics = uncleaned.info.semantics;
    if (semantics.content == Content::Labels) semantics.content = Content::Values;
    if (layer.cleanups.empty()) return uncleaned;
    const Volume& all = layer.source->volume;
    Volume cleaned = Cleaner(device()).cleaned(all, channels, countedUpTo(all.info.timepoints), cleaningOf(layer),
                                               std::nullopt, progress);
    // For a type that has no gaps. In a CT, 0 would be water.
    const double empty = unseenValueOf(layer, Mode::Maximum).value_or(0);
    if (!semantics.padding && empty < 0) semantics.padding = {empty, empty};
    cleaned.info.semantics = semantics;
    return cleaned;
}

Volume Values::edited(const Layer& layer, bool /*dropsHiddenLabels*/, const DeviceSupply& device,
                      const Progress& progress) const {
    const Volume& all = layer.source->volume;
    Volume volume = cleanedChannels(layer, channelOf(all, layer.channel), {&layer.channel, 1}, device, progress);
    ChannelDescription description = all.info.semantics.channel(layer.channel);
    const Appearance& appearance = layer.appearance;
    if (description.colour && appearance.colourMap == 0) description.colour = appearance.tint;
    if (description.displayRange && (appearance.window || appearance.greyRange))
        description.displayRange = windowOf(layer);
    volume.info.semantics.channels = {description};
    return volume;
}

SurfaceInput Values::surface(const Layer& layer, int timepoint, const DeviceSupply& device,
                             const Progress& progress) const {
    const double isoValue = layer.appearance.isoValue;
    // The negative lobes of an orbital or a difference.
    const bool enclosesLower =
        (layer.appearance.isSigned || looksSigned(field()->summary)) && isoValue < field()->summary.quantile(0.5);
    const std::optional<double> fill = enclosesLower ? std::nullopt : unseenValueOf(layer, Mode::Isosurface);
    return {shownOf(layer, timepoint, fill, device, progress),
            {.level = isoValue, .enclosesLower = enclosesLower},
            "no voxel that shows reaches " + textOfNumber(isoValue)};
}

std::string Values::defaultName(const Layer& layer, bool isAmongOthers) const {
    const std::string file = layer.source->name().toStdString(), stated = statedNameOf(layer);
    if (layer.source->volume.info.channels == 1) return stated.empty() ? file : file + ": " + stated;
    return (isAmongOthers ? file + ": " : "") +
           (stated.empty() ? "Channel " + std::to_string(layer.channel + 1) : stated);
}

QString Values::textOfChannels(const Layer& layer, std::span<const int> channels, glm::dvec3 voxel,
                               int timepoint) const {
    QStringList parts;
    for (const int channel : channels) {
        const std::optional<double> value = valueAtHand(layer.source->volume, {channel, timepoint}, voxel);
        if (!value) return {};
        parts.append(std::isnan(*value) ? QString("none") : textOfValue(*value, field()->summary.range));
    }
    const std::string unit = parts.front() == "none" ? "" : field()->volume.info.semantics.unit;
    return (parts.join(", ") + ' ' + QString::fromStdString(unit)).trimmed();
}

QString Values::textAt(const Layer& layer, glm::dvec3 voxel, int timepoint) const {
    return textOfChannels(layer, {&layer.channel, 1}, voxel, timepoint);
}

glm::dvec3 Values::swatch(const Layer& layer) const {
    const Appearance& appearance = layer.appearance;
    return colourMaps().at(appearance.colourMap).at(appearance.colourMap == 0 ? 1 : 0.7) * appearance.tint;
}

QString Values::textOfRange(const Layer& layer) const {
    const ValueRange values = field()->summary.range;
    const QString unit = QString::fromStdString(layer.source->volume.info.semantics.unit);
    return (QString("%1 to %2").arg(values.low).arg(values.high) + ' ' + unit).trimmed();
}

} // namespace voxray
