#include "render/defaults/grey_range.hpp"

#include <cmath>

namespace voxray {
namespace {

/// Colours are shown as they are stored, so that they keep their hue.
ValueRange fullScaleOf(const Layer& layer) {
    const Field& field = *layer.field;
    const double highest = field.summary.range.high;
    return {0, field.volume.info.type == ElementType::UInt8 ? 255 : highest > 0 ? highest : 1};
}

} // namespace

std::optional<ValueRange> statedRangeOf(const Field& field) {
    const VolumeInfo& info = field.volume.info;
    const std::optional<ValueRange> stated = info.semantics.channel(field.index.channel).displayRange;
    if (!stated || !(stated->width() > 0) || !std::isfinite(stated->width())) return std::nullopt;
    // Programs that were told no range write all that the type holds.
    const double wholeType = std::ldexp(1.0, 8 * static_cast<int>(sizeInBytes(info.type))) - 1;
    const bool isUnset = isInteger(info.type) && stated->width() >= wholeType * std::abs(info.rescale.slope);
    const bool isStale = stated->low >= field.summary.range.high || stated->high <= field.summary.range.low;
    return isUnset || isStale ? std::nullopt : stated;
}

ValueRange windowOf(const Layer& layer) {
    if (layer.window) return *layer.window;
    if (layer.kind == LayerKind::Colour) return fullScaleOf(layer);
    const Landmarks& marks = layer.field->landmarks;
    const Summary& summary = layer.field->summary;
    return {looksSigned(summary) ? summary.quantile(0.001) : std::min(summary.quantile(0.05), marks.background),
            marks.top};
}

ValueRange greyRangeOf(const Layer& layer, Mode mode) {
    if (layer.greyRange) return *layer.greyRange;
    if (layer.kind == LayerKind::Colour && mode != Mode::Average) return fullScaleOf(layer);
    // A microscope's display range is meant for projections too. A scanner's window is for slices, and would saturate.
    if (mode == Mode::Maximum && layer.window && !layer.field->volume.info.hasOrientation &&
        layer.window == statedRangeOf(*layer.field))
        return *layer.window;
    const Landmarks& marks = layer.field->landmarks;
    const Summary& summary = layer.field->summary;
    switch (mode) {
    case Mode::Minimum: return {std::min(summary.quantile(0.001), marks.background), marks.typical};
    case Mode::Average: {
        // A ray through the thick of the matter still spends part of its length in background.
        const double shareOfRay = std::clamp(1.7 * std::sqrt(marks.matterFraction), 0.05, 1.2);
        return {marks.background, std::lerp(marks.background, marks.typical, shareOfRay)};
    }
    // Each ray shows its highest value, so the rarest values fill much of the picture.
    default: return {marks.background, std::max(marks.top, summary.quantile(0.9999))};
    }
}

} // namespace voxray
