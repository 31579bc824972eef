#include "app/project/appearance.hpp"

#include "app/project/defaults/overlays.hpp"
#include "app/project/defaults/presets.hpp"
#include "compute/error.hpp"

#include <cmath>

namespace voxray {
namespace {

/// From a clear start to the range's end, in either direction.
void appendTail(const RenderLayer& colours, double start, double end, std::vector<TransferPoint>& points) {
    const double rise = 0.01 * std::copysign(colours.greyRange.width(), end - start), opacity = 0.9;
    if (std::abs(end - start) < 2 * std::abs(rise)) end = start + 2 * rise;
    points.push_back({start, colours.colourAt(start), 0});
    const int segments = 16;
    for (int index = 0; index <= segments; ++index) {
        const double value = std::lerp(start + rise, end, static_cast<double>(index) / segments);
        points.push_back({value, colours.colourAt(value), opacity});
    }
}

TransferFunction solidInSliceColours(const Layer& layer) {
    RenderLayer colours;
    applyColourScale(layer, windowOf(layer), colours);
    const Appearance& appearance = layer.appearance;
    const ValueRange& range = colours.greyRange;
    const double threshold = appearance.isSigned ? std::abs(appearance.isoValue) : appearance.isoValue;
    const double past = 1e-3 * range.width(); // so that a tail has a direction
    std::vector<TransferPoint> points;
    if (appearance.isSigned) appendTail(colours, -threshold, std::min(range.low, -threshold - past), points);
    appendTail(colours, threshold, std::max(range.high, threshold + past), points);
    return TransferFunction(std::move(points));
}

/// Its part from the foot up is read at the power of `gamma`.
TransferFunction graded(const TransferFunction& transfer, double gamma) {
    const ValueRange part{transfer.threshold(), transfer.span().high};
    if (gamma == 1 || !(part.width() > 0)) return transfer;
    std::vector<TransferPoint> points = transfer.points();
    for (int sixteenth = 1; sixteenth < 16; ++sixteenth) points.push_back(transfer.at(part.at(sixteenth / 16.0)));
    for (TransferPoint& point : points)
        if (point.value > part.low) point.value = part.at(std::pow((point.value - part.low) / part.width(), 1 / gamma));
    return TransferFunction(std::move(points));
}

/// A signal glows in proportion to its range. A scan's surfaces are tissues, which no window moves.
bool curveFollowsRange(const Layer& layer) {
    const Appearance& appearance = layer.appearance;
    return hasCurve(layer) && !isInHounsfieldUnits(layer) &&
           (appearance.tint != glm::dvec3(1) || appearance.preset == "fluorescence" || appearance.preset == "glow");
}

void carryCurve(Layer& layer, const ValueRange& from, const ValueRange& to) {
    Appearance& appearance = layer.appearance;
    if (from == to || !curveFollowsRange(layer)) return;
    const auto carried = [&](double value) {
        // A background that showed would fill the box.
        const double least = std::min(value, layer.field()->landmarks.background);
        return std::clamp(to.at((value - from.low) / from.width()), least, 1e300);
    };
    const ValueRange span = appearance.transfer.span();
    if (!appearance.hidesBelowThreshold) {
        appearance.transfer = appearance.transfer.spanning({carried(span.low), carried(span.high)});
        appearance.isoValue = carried(appearance.isoValue);
    } else if (carried(span.high) > span.low) {
        appearance.transfer =
            appearance.transfer.spanning({span.low, carried(span.high)}).withThreshold(appearance.transfer.threshold());
    }
}

} // namespace

std::optional<ValueRange> hiddenBandOf(const Layer& layer) {
    const Appearance& appearance = layer.appearance;
    if (!appearance.hidesBelowThreshold) return std::nullopt;
    const double level = appearance.isoValue;
    return appearance.isSigned ? ValueRange{-std::abs(level), std::abs(level)} : ValueRange{-HUGE_VAL, level};
}

bool canColour(const Layer& giver, const Layer& layer) {
    return layer.holdsGeometry() ? giver.kind().hasColourMap || giver.labels()
                                 : giver.kind().hasColourMap && layer.kind().hasColourMap;
}

bool hasCurve(const Layer& layer) {
    return layer.kind().holdsAmounts && !layer.appearance.isSigned && layer.appearance.preset != overlayPreset;
}

TransferFunction transferOf(const Layer& layer) {
    return hasCurve(layer) ? graded(layer.appearance.transfer, layer.appearance.gamma) : solidInSliceColours(layer);
}

void applyColourScale(const Layer& layer, const ValueRange& range, RenderLayer& drawn) {
    const Appearance& appearance = layer.appearance;
    drawn.greyRange = range;
    drawn.colourMap = appearance.colourMap;
    drawn.tint = appearance.tint;
    drawn.gamma = appearance.gamma;
    drawn.isSigned = appearance.isSigned;
    drawn.hidden = hiddenBandOf(layer);
}

void setRange(Layer& layer, ValueRange range) {
    if (layer.appearance.isSigned && (range.low >= 0 || range.high <= 0)) {
        if (range.low > 0) setThreshold(layer, range.low);
        const double reach = std::max(range.high, -range.low);
        range = {-reach, reach};
    }
    carryCurve(layer, windowOf(layer), range);
    layer.appearance.greyRange = range;
    layer.appearance.window.reset();
}

void setAutomaticRange(Layer& layer) {
    if (layer.appearance.isSigned) return setRange(layer, symmetricRangeOf(*layer.field()));
    const ValueRange old = windowOf(layer);
    layer.appearance.greyRange = layer.appearance.window = std::nullopt;
    carryCurve(layer, old, windowOf(layer));
}

void setPercentiles(Layer& layer, double low, double high) {
    const Summary& summary = layer.field()->summary;
    // The sample misses the rarest values.
    ValueRange range{low > 0 ? summary.quantile(low / 100) : summary.range.low,
                     high < 100 ? summary.quantile(high / 100) : summary.range.high};
    if (!(range.width() > 0)) throw Error("those percentiles have the same value; take a higher one");
    if (layer.appearance.isSigned) range = {0, std::max(std::abs(range.low), std::abs(range.high))};
    setRange(layer, range);
}

void setThreshold(Layer& layer, double value) {
    Appearance& appearance = layer.appearance;
    appearance.isoValue = value;
    appearance.transfer = appearance.transfer.withThreshold(value);
    if (layer.payload && !isUnderlay(layer)) appearance.hidesBelowThreshold = true;
}

void setOutlined(Layer& layer, bool isOutlined) {
    layer.appearance.isOutlined = isOutlined;
    if (isOutlined) layer.appearance.showsThrough = false;
}

void setCurve(Layer& layer, TransferFunction curve) {
    Appearance& appearance = layer.appearance;
    appearance.isoValue += curve.threshold() - appearance.transfer.threshold();
    appearance.transfer = std::move(curve);
}

} // namespace voxray
