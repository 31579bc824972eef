#include "app/project/defaults/overlays.hpp"

#include "app/project/appearance.hpp"
#include "app/project/defaults/presets.hpp"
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

/// Three standard deviations of the noise, by the median absolute deviation.
double noiseLevelOf(const Summary& summary, std::span<const double> magnitudes) {
    if (magnitudes.empty()) return 0.01 * peakOf(summary);
    const double median = magnitudes[magnitudes.size() / 2];
    // A map that was thresholded has no noise left, and all of it must show.
    if (magnitudes.front() > 0.4 * median && summary.fractionWithin({0, 0}) > 0)
        return roundedLevel(0.9 * magnitudes.front());
    const ValueRange tails = tailsOf(summary);
    const double least = 0.15 * std::max(-tails.low, tails.high), deviation = 1.4826 * median;
    return roundedLevel(std::min(std::max(3 * deviation, least), 0.6 * peakOf(summary)));
}

double foregroundVolumeOf(const Layer& layer) {
    const VolumeInfo placed = layer.placed();
    return layer.field()->landmarks.foregroundFraction * static_cast<double>(placed.voxelCount()) *
           std::abs(glm::determinant(glm::dmat3(placed.worldFromVoxel)));
}

} // namespace

bool looksLikeSignedMap(const Summary& summary) {
    const ValueRange tails = tailsOf(summary);
    const double weaker = std::min(-tails.low, tails.high), stronger = std::max(-tails.low, tails.high);
    return looksSigned(summary) ||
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
    appearance.blend = LayerBlend::Over;
    appearance.colourMap = coldHotColours;
    appearance.tint = glm::dvec3(1);
    appearance.isoValue = noiseLevelOf(summary, magnitudesOf(summary));
    setAutomaticRange(layer);
    return layer;
}

Layer withoutSign(Layer layer) {
    Appearance& appearance = layer.appearance;
    if (!appearance.isSigned) return layer;
    appearance.isSigned = appearance.hidesBelowThreshold = false;
    appearance.blend = LayerBlend::Add;
    if (appearance.colourMap == coldHotColours) appearance.colourMap = 0;
    if (appearance.greyRange == symmetricRangeOf(*layer.field())) appearance.greyRange.reset();
    return layer;
}

Layer asOverlayOn(const Layer& beneath, Layer layer) {
    layer = withPreset(std::move(layer), overlayPreset);
    Appearance& appearance = layer.appearance;
    appearance.blend = LayerBlend::Over;
    appearance.hidesBelowThreshold = true;
    appearance.window.reset();
    if (appearance.tint == glm::dvec3(1) && appearance.colourMap == 0) appearance.colourMap = hotColours;
    if (foregroundVolumeOf(layer) > 0.3 * foregroundVolumeOf(beneath)) appearance.opacity = 0.5;
    return layer;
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
