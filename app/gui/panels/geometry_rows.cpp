#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/layers/geometry.hpp"

#include <QComboBox>
#include <QStandardItemModel>

namespace voxray {

void addGeometryRows(Form& form) {
    const auto where = [](bool (*holds)(const Geometry&, const Appearance&)) {
        return [=](const Project&, const Layer& layer) {
            return layer.geometry() != nullptr && holds(*layer.geometry(), layer.appearance);
        };
    };
    form.showWhen({form.add("model-style")},
                  where([](const Geometry& shape, const Appearance&) { return !shape.atoms.empty(); }));

    const auto radii = [](const Project&, const Layer& layer) {
        const VolumeInfo& footprint = layer.field()->volume.info;
        return Scale{.slid = {footprint.boundingRadius() / 2000, footprint.boundingRadius() / 10},
                     .allowed = {0, 1e30},
                     .unit = ' ' + QString::fromStdString(footprint.unit),
                     .isLogarithmic = true};
    };
    form.showWhen({form.addSlider("radius", Form::tr("Radius"), radii,
                                  {[](const Project&, const Layer& layer) { return layer.appearance.radius; },
                                   [](Project&, Layer& layer, double radius) { layer.appearance.radius = radius; }})},
                  where([](const Geometry& shape, const Appearance& appearance) {
                      return shape.atoms.empty() ? shape.triangles.size() < shape.primitiveCount()
                                                 : appearance.modelStyle != ModelStyle::Spheres;
                  }));

    QWidget* const colouring =
        form.addChoice("colouring", Form::tr("Colouring"),
                       {Form::tr("One colour"), Form::tr("Its own colours"), Form::tr("Its values"),
                        Form::tr("By direction"), Form::tr("By element"), Form::tr("By chain")},
                       {[](const Project&, const Layer& layer) { return static_cast<int>(layer.appearance.colouring); },
                        [](Project&, Layer& layer, int choice) {
                            layer.appearance.colouring = static_cast<GeometryColouring>(choice);
                        }});
    form.showWhen({colouring}, where([](const Geometry&, const Appearance&) { return true; }));
    const auto* choices = static_cast<QStandardItemModel*>(form.findChild<QComboBox*>("colouring")->model());
    form.follow<const Geometry*>([](const Project&, const Layer& layer) { return layer.geometry(); },
                                 [choices](const Geometry* shape) {
                                     for (int row = 0; shape != nullptr && row < choices->rowCount(); ++row)
                                         choices->item(row)->setEnabled(
                                             canBeColoured(*shape, static_cast<GeometryColouring>(row)));
                                 });
    form.showWhen(
        {form.addRow(Form::tr("Colour"),
                     form.colour("geometryColour", Form::tr("Colour"),
                                 {[](const Project&, const Layer& layer) { return layer.appearance.tint; },
                                  [](Project&, Layer& layer, glm::dvec3 colour) { layer.appearance.tint = colour; }}))},
        where([](const Geometry&, const Appearance& appearance) {
            return appearance.colouring == GeometryColouring::Plain;
        }));
    form.showWhen({form.add("point-names")},
                  where([](const Geometry& shape, const Appearance&) { return !shape.names.empty(); }));
}

} // namespace voxray
