#include "app/project/settings/geometry_settings.hpp"

#include "app/project/layers/geometry.hpp"
#include "app/project/settings/declare.hpp"

namespace voxray {

Settings<Layer> geometryLayerSettings() {
    using Of = Declare<Layer>;
    Setting<Layer> colouring =
        Of::member(PART(appearance.colouring), {.name = "colouring",
                                                .choices = {"plain", "own", "values", "direction", "element", "chain"},
                                                .help = "of geometry: %1; own and values are its vertices'",
                                                .otherwise = "what its file holds",
                                                .forKind = &geometryKind});
    colouring.edit = [set = colouring.set](const Project&, Layer& layer, const QJsonValue& value, bool isForAll) {
        const GeometryColouring before = layer.appearance.colouring;
        set(layer, value);
        if (layer.geometry() == nullptr || canBeColoured(*layer.geometry(), layer.appearance.colouring)) return;
        if (!isForAll) throw UsageError("expected a colouring that the layer's file has the data for");
        layer.appearance.colouring = before;
    };
    return {
        colouring,
        Of::member(PART(appearance.radius),
                   {.name = "radius",
                    .bounds = {0, 1e30},
                    .help = "of points, lines and sticks, in their file's unit; it is added to any that the file gives",
                    .otherwise = "chosen from their size and number",
                    .forKind = &geometryKind}),
        Of::member(PART(appearance.modelStyle),
                   {.name = "model-style",
                    .choices = {"sticks", "spheres", "backbone"},
                    .help = "of an atomic model: %1",
                    .otherwise = "sticks, or past 20,000 atoms the backbone",
                    .forKind = &geometryKind,
                    .row = {.title = "Style", .choiceTitles = {"Sticks", "Spheres", "Backbone"}}}),
        Of::member(PART(appearance.showsNames), {.name = "point-names",
                                                 .help = "whether points show their names",
                                                 .otherwise = "true for up to 40",
                                                 .forKind = &geometryKind,
                                                 .row = {.title = "Show names"}})};
}

} // namespace voxray
