#include "render/cleaning/cleaning.hpp"

#include "compute/error.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

constexpr double endless = 1e300; // JSON has no infinity

/// Where the opacity is enough to be seen. Fainter fog would join all pieces into one.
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

double numberOf(const Label& label) {
    return label.value.nearestDouble();
}

/// The same values as the layer's field holds them.
std::vector<ValueRange> inFieldOf(const Layer& layer, std::vector<ValueRange> values) {
    if (!layer.labels) return values;
    const std::vector<Label>& labels = *layer.labels;
    for (ValueRange& range : values)
        range = {static_cast<double>(std::ranges::lower_bound(labels, range.low, {}, numberOf) - labels.begin()),
                 static_cast<double>(std::ranges::upper_bound(labels, range.high, {}, numberOf) - labels.begin() - 1)};
    return values;
}

} // namespace

std::vector<ValueRange> visibleIndicesOf(std::span<const Label> labels) {
    std::vector<ValueRange> ranges;
    for (std::size_t index = 0; index < labels.size(); ++index) {
        if (!labels[index].isVisible) continue;
        if (index == 0 || !labels[index - 1].isVisible) ranges.emplace_back();
        ranges.back().include(static_cast<double>(index));
    }
    return ranges;
}

Cleaning cleaningOf(const Layer& layer) {
    if (layer.cleanups.empty()) return {};
    Cleaning cleaning{layer.field, layer.cleanups, layer.kind != LayerKind::Labels};
    for (Cleanup& step : cleaning.steps)
        if (auto* sieve = std::get_if<Sieve>(&step)) sieve->matter = inFieldOf(layer, sieve->matter);
    return cleaning;
}

std::optional<double> unseenValueOf(const Layer& layer, Mode mode) {
    if (layer.labels) return static_cast<double>(backgroundOf(*layer.labels));
    const Summary& summary = layer.field->summary;
    const double background = layer.field->landmarks.background;
    // The same in most modes, so that the slices and the 3D view share their voxels.
    const double empty = looksSigned(summary) ? summary.quantile(0.5) : std::min(summary.quantile(0.05), background);
    if (isProjection(mode) && looksSigned(summary)) return std::nullopt; // zero would read as "no change"
    if (mode == Mode::Maximum || mode == Mode::Average) return empty;
    if (mode == Mode::Minimum) return summary.range.high;
    for (const double value : {empty, summary.range.low, summary.range.high})
        if (mode == Mode::Isosurface ? value < layer.isoValue : layer.transfer.at(value).opacity == 0) return value;
    return std::nullopt;
}

std::vector<ValueRange> matterOf(const Layer& layer, Mode mode) {
    if (layer.labels) {
        std::vector<ValueRange> ranges = visibleIndicesOf(*layer.labels);
        for (ValueRange& range : ranges)
            for (double* end : {&range.low, &range.high})
                *end = numberOf(layer.labels->at(static_cast<std::size_t>(*end)));
        return ranges;
    }
    if (mode == Mode::Isosurface) return {{layer.isoValue, endless}};
    if (showsTransfer(mode)) return rangesShownBy(layer.transfer);
    return {{layer.field->landmarks.edge, endless}};
}

void addCleanup(Layer& layer, Cleanup step) {
    if (!layer.cleanups.empty() && layer.cleanups.back() == step) return;
    if (layer.cleanups.size() == maxCleanups)
        throw Error("a layer can be cleaned in at most " + std::to_string(maxCleanups) + " steps");
    layer.cleanups.push_back(std::move(step));
}

void addLasso(Scene& scene, const std::vector<glm::dvec2>& outline, bool hidesInside, std::size_t selected) {
    const Camera& camera = scene.camera;
    const double scale = 1 / camera.halfHeightAtTarget();
    const glm::dmat4x3 pictureFromView({scale, 0, 0}, {0, scale, 0},
                                       {0, 0, camera.isOrthographic ? 0 : -1 / camera.distance},
                                       {0, 0, camera.isOrthographic ? 1 : 0});
    const glm::dmat4x3 pictureFromWorld = pictureFromView * glm::inverse(camera.worldFromView());
    const Layer& chosen = scene.layers.at(selected);
    for (Layer& layer : scene.layers)
        if (chosen.labels && chosen.isVisible ? &layer == &chosen : layer.isVisible && layer.isCut)
            addCleanup(layer, Lasso{pictureFromWorld * layer.placed().worldFromVoxel, outline, hidesInside});
}

} // namespace voxray
