#include "app/project/recipes/suggestions.hpp"

#include "app/project/operations/calculate.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/summary.hpp"

namespace voxray {
namespace {

constexpr double rareShare = 0.05;

Calculation calculatedOf(const QString& text, const std::vector<Volume>& inputs, const DeviceSupply& device,
                         const Progress& progress) {
    std::vector<std::string> names{"a", "b"};
    names.resize(inputs.size());
    return calculate(parseExpression(text.toStdString(), names), inputs, device, progress);
}

Volume fieldToJudge(const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    const QString text =
        QString("time(%1, %2)").arg(expressionOfOperand({"a", layer})).arg(layer.field()->index.timepoint + 1);
    return *calculateOver(text, {{"a", layer}}, device, progress).volume;
}

/// The share of white noise's deviation that a Gaussian lets through.
double noiseGainOf(const VolumeInfo& grid, double sigma) {
    double gain = 1;
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.size[axis] == 1 || sigma == 0) continue;
        double sum = 1, squares = 1;
        for (int offset = 1; offset < 20; ++offset) {
            const double weight = std::exp(-0.5 * std::pow(offset * grid.spacing()[axis] / sigma, 2));
            sum += 2 * weight;
            squares += 2 * weight * weight;
        }
        gain *= std::sqrt(squares) / sum;
    }
    return gain;
}

/// The typical values below and above a threshold, neither of which may lack voxels. A rare kind is mostly boundary,
/// whose voxels hold some of the other, so its level is taken further out than its median.
ValueRange levelsAround(const Summary& summary, double threshold) {
    const double below = summary.fractionWithin({-HUGE_VAL, threshold}), above = 1 - below;
    const auto fromEnd = [](double share) { return share * (share < rareShare ? 0.3 : 0.5); };
    return {summary.quantile(fromEnd(below)), summary.quantile(1 - fromEnd(above))};
}

/// Otsu's threshold cuts through the noise of one kind if the other is rare. That one is then the stronger tail.
ValueRange levelsOfTwoKinds(const Summary& summary, double otsu, double noise) {
    if (const ValueRange levels = levelsAround(summary, otsu); levels.width() >= 4 * noise) return levels;
    const double common = summary.quantile(0.5), far = 5 * noise;
    const double darker = summary.fractionWithin({-HUGE_VAL, common - far}),
                 brighter = summary.fractionWithin({common + far, HUGE_VAL});
    // A kind that the sample misses may still be the extreme.
    const bool isDark = darker != brighter
                            ? darker > brighter
                            : summary.range.high - common < std::max(common - summary.range.low, 2 * far);
    const double rare = isDark ? (darker > 0 ? summary.quantile(0.3 * darker) : summary.range.low)
                               : (brighter > 0 ? summary.quantile(1 - 0.3 * brighter) : summary.range.high);
    const double contrast = std::max(std::abs(rare - common), 2 * far);
    return isDark ? ValueRange{common - contrast, common} : ValueRange{common, common + contrast};
}

double shareAboveAtFacesOf(const Volume& volume, double threshold) {
    const Volume floats = retyped(volume, ElementType::Float32);
    std::size_t above = 0, all = 0;
    for (int face = 0; face < 6; ++face) {
        VoxelBox box{.size = volume.info.size};
        if (std::exchange(box.size[face / 2], 1) == 1) continue;
        box.origin[face / 2] = face % 2 * (volume.info.size[face / 2] - 1);
        const Array voxels = floats.source->read(box);
        above += std::ranges::count_if(voxels.read<float>(), [&](float value) { return value > threshold; });
        all += voxels.size();
    }
    return static_cast<double>(above) / static_cast<double>(std::max<std::size_t>(all, 1));
}

} // namespace

Thresholding thresholdingOf(const Layer& layer, double contrastToNoise, const DeviceSupply& device,
                            const Progress& progress) {
    const Volume field = fieldToJudge(layer, device, stage(progress, 0, 0.1));
    const Progress working = stage(progress, 0.5, 0.5);
    const auto number = [&](const QString& text, const std::vector<Volume>& of) {
        return calculatedOf(text, of, device, working).number->real();
    };
    const auto smoothed = [&](double sigma) { return QString("gaussian(a, %1)").arg(sigma); };
    const double edge = field.info.shortestEdge(), noise = number("noise(a)", {field});

    const double pilotSigma = noise > 0 ? edge : 0;
    const Volume pilot = *calculatedOf(smoothed(pilotSigma), {field}, device, working).volume;
    const Summary summary = summarise(pilot, {}, working);
    if (!(summary.range.width() > 0)) return {.threshold = summary.range.low};
    // Noise that is not white, as a CT's, is smoothed less than reckoned, and can be measured.
    const double noiseOfPilot = std::max(noise * noiseGainOf(field.info, pilotSigma), number("noise(a)", {pilot}));
    ValueRange levels = levelsOfTwoKinds(summary, number("otsu(a)", {pilot}), noiseOfPilot);
    // What is rare is likely small too, and has its true level only where it is not smoothed.
    const double darkShare = summary.fractionWithin({-HUGE_VAL, levels.at(0.5)});
    if (const bool isDark = darkShare < rareShare; isDark || 1 - darkShare < rareShare) {
        double& level = isDark ? levels.low : levels.high;
        const QString cores = QString("mean(where(b %1 %2, a, nan))").arg(isDark ? "<=" : ">=").arg(level, 0, 'g', 17);
        if (const double own = number(cores, {field, pilot}); isDark ? own < level : own > level) level = own;
    }

    const double allowed = levels.width() / contrastToNoise, widest = 3 * edge;
    double sigma = 0;
    while (sigma < widest && (noise * noiseGainOf(field.info, sigma) > allowed ||
                              (sigma > 0 && number("noise(" + smoothed(sigma) + ')', {field}) > allowed)))
        sigma = std::max(1.12 * sigma, 0.45 * edge);

    const double threshold = roundedToWithin(levels.at(0.5), levels.width() / 100);
    return {roundedToWithin(sigma, sigma / 10), threshold, summary.fractionWithin({threshold, HUGE_VAL}),
            shareAboveAtFacesOf(pilot, threshold)};
}

double noiseOfLayer(const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    return calculatedOf("noise(a)", {fieldToJudge(layer, device, stage(progress, 0, 0))}, device, progress)
        .number->real();
}

double roundedToWithin(double value, double fineness) {
    if (!std::isnormal(value) || !std::isnormal(fineness)) return value;
    const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(fineness)) + 1;
    return digits < 1 ? 0 : QString::number(value, 'g', static_cast<int>(std::min(digits, 17.0))).toDouble();
}

} // namespace voxray
