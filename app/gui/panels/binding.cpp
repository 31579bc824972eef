#include "app/gui/panels/binding.hpp"

namespace voxray {

Scale levelsOf(const Project& /*project*/, const Layer& layer) {
    if (layer.holdsGeometry()) return {.slid = layer.payload->defaultWindow()};
    const Summary& summary = layer.field()->summary;
    const ValueRange bulk{summary.quantile(0.001), std::max(summary.quantile(0.999), layer.field()->landmarks.top)};
    const QString stated = QString::fromStdString(layer.field()->volume.info.semantics.unit),
                  unit = stated.isEmpty() && looksLikeHounsfield(summary) ? "HU" : stated;
    return {.slid = {std::max(summary.range.low, bulk.at(-0.5)), std::min(summary.range.high, bulk.at(1.5))},
            .unit = unit.isEmpty() || unit.size() > 3 ? "" : ' ' + unit, // a longer one would crowd out the number
            .isLevel = true};
}

Scale coordinatesOf(const Project& project, const Layer& /*layer*/) {
    return {.slid = {0, 100 * extentOf(project).shortestEdge}, .allowed = {-1e30, 1e30}};
}

Reading<Scale> scaleOf(const Declaration& setting) {
    return [&setting](const Project& project, const Layer& layer) {
        if (setting.type == SettingType::Level) return levelsOf(project, layer);
        const std::optional<ValueRange>& slider = setting.row.slider;
        const QString unit = std::array{"", "", " mm", " vox", "°", " s", " EV", " ×"}[static_cast<int>(setting.unit)];
        // Without a slider, the range only says how many digits to show.
        const double typed = setting.type == SettingType::Integer ? 1000 : setting.unit == Unit::Degrees ? 100 : 1;
        Scale scale{slider.value_or(ValueRange{0, typed}), setting.bounds, unit, setting.row.isLogarithmic};
        if (setting.unit != Unit::World) return scale;
        const double radius = extentOf(project).radius;
        scale.slid =
            slider ? ValueRange{slider->low * radius, slider->high * radius} : coordinatesOf(project, layer).slid;
        if (slider) scale.unit = ' ' + project.world.unitText();
        return scale;
    };
}

Reading<Scale> constantly(const Scale& scale) {
    return [=](const Project&, const Layer&) { return scale; };
}

QStringList numbered(const QString& pattern, std::size_t count) {
    QStringList names;
    for (std::size_t number = 1; number <= count; ++number) names.append(pattern.arg(number));
    return names;
}

} // namespace voxray
