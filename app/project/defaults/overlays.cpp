#include "app/project/defaults/overlays.hpp"

#include "app/project/appearance.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layers/values.hpp"
#include "render/scene/colour_map.hpp"

#include <glm/matrix.hpp>

#include <cmath>

namespace voxray {
namespace {

/// To two digits, as a user would type it.
double roundedLevel(double value) {
    return QString::number(value, 'g', 2).toDouble();
}

double peakOf(const Summary& summary) {
    return std::max({-summary.range.low, summary.range.high, 1e-300});
}

/// How far its tails reach, but for outliers. Sparse ones can lie wholly among those.
ValueRange tailsOf(const Summary& summary) {
    const double low = summary.quantile(0.001), high = summary.quantile(0.999);
    return {low < 0 ? low : summary.range.low, high > 0 ? high : summary.range.high};
}

/// Ascending, and without the zeros that stand outside a mask.
std::vector<double> magnitudesOf(const Summary& summary) {
    std::vector<double> magnitudes;
    for (const double value : summary.sample)
        if (value != 0) magnitudes.push_back(std::abs(value));
    std::ranges::sort(magnitudes);
    return magnitudes;
}

double quantileOf(std::span<const double> ascending, double fraction) {
    return ascending[static_cast<std::size_t>(fraction * static_cast<double>(ascending.size() - 1))];
}

/// Such a map has 0 or NaN in place of its noise, and all the rest must show.
bool wasThresholded(const Summary& summary, std::span<const double> magnitudes) {
    return magnitudes.front() > 0.4 * quantileOf(magnitudes, 0.5) &&
           (summary.hasGaps || summary.fractionWithin({0, 0}) > 0);
}

/// Of the side of 0 where it is less, since signal widens the other.
double medianMagnitudeOf(const Summary& summary, std::span<const double> magnitudes) {
    const auto zeros = std::equal_range(summary.sample.begin(), summary.sample.end(), 0.0);
    const std::span<const double> below(summary.sample.begin(), zeros.first), above(zeros.second, summary.sample.end());
    if (5 * std::min(below.size(), above.size()) < magnitudes.size()) return quantileOf(magnitudes, 0.5);
    return std::min(-quantileOf(below, 0.5), quantileOf(above, 0.5));
}

/// Three standard deviations of the noise, by the median absolute deviation.
double noiseLevelOf(const Summary& summary, std::span<const double> magnitudes) {
    if (magnitudes.empty()) return 0.01 * peakOf(summary);
    if (wasThresholded(summary, magnitudes)) return roundedLevel(0.9 * magnitudes.front());
    const ValueRange tails = tailsOf(summary);
    const double least = 0.15 * std::max(-tails.low, tails.high),
                 deviation = 1.4826 * medianMagnitudeOf(summary, magnitudes);
    return roundedLevel(std::min(std::max(3 * deviation, least), 0.6 * peakOf(summary)));
}

/// A half-normal distribution has its quartiles at 0.47 and 1.7 times its median.
bool isMostlyNoise(std::span<const double> magnitudes) {
    const double median = quantileOf(magnitudes, 0.5);
    return std::abs(quantileOf(magnitudes, 0.25) / median - 0.47) < 0.1 &&
           std::abs(quantileOf(magnitudes, 0.75) / median - 1.75) < 0.25;
}

double volumeAbove(const Layer& layer, double threshold) {
    const VolumeInfo placed = layer.placed();
    const Summary& summary = layer.field()->summary;
    // The sample holds no gaps.
    const double finite = summary.hasGaps
                              ? static_cast<double>(std::ranges::count_if(
                                    summary.cells, [](const ValueRange& cell) { return !cell.isEmpty(); })) /
                                    static_cast<double>(summary.cells.size())
                              : 1;
    return finite * summary.fractionWithin({threshold, summary.range.high}) * static_cast<double>(placed.voxelCount()) *
           std::abs(glm::determinant(glm::dmat3(placed.worldFromVoxel)));
}

/// Scanners write whole numbers, and maps are computed, mostly on coarser grids.
bool isAnotherScan(const Layer& beneath, const Layer& layer) {
    const VolumeInfo placed = layer.placed();
    return isInHounsfieldUnits(layer) ||
           (isInteger(placed.type) && placed.shortestEdge() < 1.8 * beneath.placed().shortestEdge());
}

} // namespace

bool looksLikeSignedMap(const Summary& summary) {
    const ValueRange tails = tailsOf(summary);
    const double weaker = std::min(-tails.low, tails.high), stronger = std::max(-tails.low, tails.high);
    const bool hasOnlyACoolTail =
        tails.low < 0 && summary.range.high <= 0 && (summary.hasGaps || summary.quantile(0.5) == 0);
    return looksSigned(summary) || hasOnlyACoolTail ||
           (weaker > 0.15 * stronger && std::abs(summary.quantile(0.5)) < weaker / 4 &&
            summary.fractionWithin({-stronger / 2, stronger / 2}) > 0.85 && !looksLikeHounsfield(summary));
}

ValueRange symmetricRangeOf(const Field& field) {
    const std::vector<double> magnitudes = magnitudesOf(field.summary);
    const double noise = noiseLevelOf(field.summary, magnitudes);
    const std::span<const double> signal(std::ranges::lower_bound(magnitudes, 1.3 * noise), magnitudes.end());
    const double top = signal.size() < 100 ? peakOf(field.summary) : signal[signal.size() * 99 / 100];
    const double reach = roundedLevel(std::max(top, 1.5 * noise));
    return {-reach, reach};
}

Layer withSign(Layer layer) {
    Appearance& appearance = layer.appearance;
    const Summary& summary = layer.field()->summary;
    appearance.preset = "signed";
    appearance.gradientOpacity.clear();
    appearance.isSigned = appearance.hidesBelowThreshold = true;
    appearance.colourMap = coldHotColours;
    appearance.tint = glm::dvec3(1);
    appearance.isoValue = noiseLevelOf(summary, magnitudesOf(summary));
    setAutomaticRange(layer);
    return layer;
}

Layer withoutSign(Layer layer) {
    Appearance& appearance = layer.appearance;
    if (!appearance.isSigned) return layer;
    const bool isOverlay = appearance.blend == LayerBlend::Over;
    appearance.isSigned = false;
    appearance.hidesBelowThreshold = isOverlay;
    if (isOverlay) appearance.preset = overlayPreset;
    if (appearance.colourMap == coldHotColours) appearance.colourMap = isOverlay ? hotColours : 0;
    if (appearance.greyRange == symmetricRangeOf(*layer.field())) appearance.greyRange.reset();
    return layer;
}

double overlayThresholdOf(const Field& field) {
    const std::vector<double> magnitudes = magnitudesOf(field.summary);
    const bool isStatistic = !magnitudes.empty() && field.summary.range.low >= 0 &&
                             !isInteger(field.volume.info.type) &&
                             (wasThresholded(field.summary, magnitudes) || isMostlyNoise(magnitudes));
    return isStatistic ? noiseLevelOf(field.summary, magnitudes) : field.landmarks.edge;
}

Layer asOverlayOn(const Layer& beneath, Layer layer) {
    const double threshold = overlayThresholdOf(*layer.field());
    const bool coversMuch = volumeAbove(layer, threshold) > 0.3 * volumeAbove(beneath, beneath.field()->landmarks.edge);
    if (coversMuch) layer.appearance.opacity = 0.5;
    if (coversMuch && isAnotherScan(beneath, layer)) {
        layer.appearance.window = windowOf(layer);
        layer.appearance.blend = LayerBlend::Over;
        return layer;
    }
    layer = withPreset(std::move(layer), overlayPreset);
    Appearance& appearance = layer.appearance;
    appearance.blend = LayerBlend::Over;
    appearance.hidesBelowThreshold = true;
    if (appearance.tint == glm::dvec3(1) && appearance.colourMap == 0) appearance.colourMap = hotColours;
    // From 0, or the least that shows would be black.
    const ValueRange range = greyRangeOf(layer, Mode::Maximum);
    setRange(layer, {std::min(range.low, 0.0), range.high});
    return layer;
}

void fitRangeToSeries(Layer& layer) {
    const Field& first = *layer.field();
    const int timepoints = first.volume.info.timepoints;
    if (timepoints == 1 || first.volume.info.hasOrientation || first.volume.source->isStreamed() ||
        statedRangeOf(first) || layer.appearance.isSigned)
        return;
    const ValueRange own = greyRangeOf(layer, Mode::Maximum);
    ValueRange range = own;
    for (const int later : {timepoints / 2, timepoints - 1})
        range.include(greyRangeOf({valuesOf(atTimepoint(layer.field(), later))}, Mode::Maximum).high);
    if (range.high > own.at(1.1)) layer.appearance.greyRange = range;
}

void leaveHeadroom(std::span<Layer> channels) {
    // The projection along z, as far as the summaries' cells tell it.
    const glm::ivec3 cells = channels.front().field()->summary.cellCount;
    std::vector<glm::dvec3> sums(static_cast<std::size_t>(cells.x) * cells.y);
    for (const Layer& channel : channels) {
        const Summary& summary = channel.field()->summary;
        if (channel.appearance.window || summary.cellCount != cells) return; // the file's own ranges stand
        std::vector<ValueRange> columns(sums.size());
        for (std::size_t cell = 0; cell < summary.cells.size(); ++cell)
            columns[cell % sums.size()].include(summary.cells[cell]);
        RenderLayer colours;
        applyColourScale(channel, greyRangeOf(channel, Mode::Maximum), colours);
        for (std::size_t column = 0; column < sums.size(); ++column)
            sums[column] += colours.colourAt(columns[column].high);
    }
    std::vector<double> peaks(sums.size());
    std::ranges::transform(sums, peaks.begin(), [](glm::dvec3 sum) { return std::max({sum.r, sum.g, sum.b}); });
    std::ranges::sort(peaks);
    const double headroom = peaks[peaks.size() * 19 / 20];
    if (headroom < 1.1) return;
    for (Layer& channel : channels) {
        const ValueRange range = greyRangeOf(channel, Mode::Maximum);
        channel.appearance.greyRange = {range.low, range.at(headroom)};
        channel.appearance.window = range; // a slice has fewer of them in one place
    }
}

} // namespace voxray
