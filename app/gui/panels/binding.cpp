#include "app/gui/panels/binding.hpp"

namespace voxray {

Scale levelsOf(const Scene& /*scene*/, const Layer& layer) {
    const Summary& summary = layer.field->summary;
    const ValueRange bulk{summary.quantile(0.001), std::max(summary.quantile(0.999), layer.field->landmarks.top)};
    const QString stated = QString::fromStdString(layer.field->volume.info.semantics.unit),
                  unit = stated.isEmpty() && looksLikeHounsfield(summary) ? "HU" : stated;
    return {.slid = {std::max(summary.range.low, bulk.at(-0.5)), std::min(summary.range.high, bulk.at(1.5))},
            .unit = unit.isEmpty() || unit.size() > 3 ? "" : ' ' + unit, // a longer one would crowd out the number
            .isLevel = true};
}

Scale coordinatesOf(const Scene& scene, const Layer& /*layer*/) {
    return {.slid = {0, 100 * extentOf(scene).shortestEdge}, .allowed = {-1e30, 1e30}};
}

Scale anglesOf(const Scene& /*scene*/, const Layer& /*layer*/) {
    return {.slid = {0, 100}, .allowed = {-3600, 3600}, .unit = "°"};
}

Reading<Scale> constantly(const Scale& scale) {
    return [=](const Scene&, const Layer&) { return scale; };
}

QStringList numbered(const QString& pattern, std::size_t count) {
    QStringList names;
    for (std::size_t number = 1; number <= count; ++number) names.append(pattern.arg(number));
    return names;
}

} // namespace voxray
