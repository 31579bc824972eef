#include "app/project/colour_scale.hpp"

#include "app/project/appearance.hpp"
#include "app/project/layers/geometry.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/view_scene.hpp"

namespace voxray {

std::optional<ColourScale> colourScaleOf(const Layer& layer, const Depiction& how) {
    if (const SharedColouring colouring = objectColouringOf(layer); colouring && !colouring->range.isEmpty())
        return ColourScale{.values = colouring->range,
                           .colourAt = [=](double value) { return colourOfLevel(colouring->levelOf(value)); },
                           .unit = colouring->unit,
                           .quantity = colouring->name};
    if (!mapsValuesOfVertices(layer) && (!layer.kind().hasColourMap || how.mode == Mode::Isosurface))
        return std::nullopt;
    const bool takesCurve = showsTransfer(how.mode) && hasCurve(layer);
    RenderLayer drawn;
    layer.payload->classify(layer, takesCurve || isProjection(how.mode) ? how : Depiction{Mode::Maximum, true}, drawn);
    const QString unit = QString::fromStdString(layer.field()->volume.info.semantics.unit);
    if (takesCurve)
        return ColourScale{
            drawn.transfer.span(), {}, [drawn](double value) { return drawn.transfer.at(value).colour; }, unit};

    ColourScale scale{drawn.greyRange, {}, [drawn](double value) { return drawn.colourAt(value); }, unit};
    if (!drawn.hidden) return scale;
    const ValueRange band{std::max(drawn.hidden->low, scale.values.low),
                          std::min(drawn.hidden->high, scale.values.high)};
    if (band.width() > 0) scale.hidden = band;
    return scale;
}

std::vector<std::pair<const Layer*, ColourScale>> colourScalesOf(const Project& project, const View& view) {
    const RenderScene scene = sceneOf(project, view).uncleaned;
    std::vector<std::pair<const Layer*, ColourScale>> scales;
    for (std::size_t index = 0; index < project.layers.size(); ++index) {
        const RenderLayer& drawn = scene.layers[index];
        const Layer* const layer = &project.layers[drawn.colouredBy.value_or(index)];
        if (!(drawn.isVisible || drawn.showsGeometry()) ||
            std::ranges::any_of(scales, [&](const auto& known) { return known.first == layer; }))
            continue;
        const Depiction how =
            drawn.colouredBy ? Depiction{Mode::Maximum, true} : Depiction{scene.mode, view.slab.has_value()};
        if (std::optional<ColourScale> scale = colourScaleOf(*layer, how))
            scales.emplace_back(layer, std::move(*scale));
    }
    return scales;
}

} // namespace voxray
