#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

namespace voxray {
namespace {

QString timesOf(glm::dvec3 sides, int digits) {
    return QString("%1 × %2 × %3")
        .arg(sides.x, 0, 'g', digits)
        .arg(sides.y, 0, 'g', digits)
        .arg(sides.z, 0, 'g', digits);
}

template <class Describe> Reading<QString> aboutVolume(Describe describe) {
    return [=](const Scene&, const Layer& layer) { return describe(layer.source->volume.info); };
}

} // namespace

void fillVolumePanel(Form& form) {
    form.addText("file", Form::tr("Source"), [](const Scene&, const Layer& layer) { return layer.source->name(); });
    form.addText("voxels", Form::tr("Voxels"),
                 aboutVolume([](const VolumeInfo& info) { return timesOf(info.size, 9); }));
    form.addText("spacingText", Form::tr("Spacing"), aboutVolume([](const VolumeInfo& info) {
                     return timesOf(info.spacing(), 3) + ' ' + QString::fromStdString(info.unit);
                 }));
    form.addText("type", Form::tr("Type"), [](const Scene&, const Layer& layer) {
        return QString::fromUtf8(nameOf(layer.source->drawn.value_or(layer.source->volume).info.type));
    });
    form.addText("values", Form::tr("Values"), [](const Scene&, const Layer& layer) {
        if (layer.labels)
            return Form::tr("%1 to %2")
                .arg(layer.labels->front().value.text().c_str(), layer.labels->back().value.text().c_str());
        const ValueRange values = layer.field->summary.range;
        const QString unit = QString::fromStdString(layer.source->volume.info.semantics.unit);
        return (Form::tr("%1 to %2").arg(values.low).arg(values.high) + ' ' + unit).trimmed();
    });
    form.addChoice("kind", Form::tr("Take as"),
                   {Form::tr("Values"), Form::tr("Labels"), Form::tr("Red, green and blue")},
                   {[](const Scene&, const Layer& layer) { return static_cast<int>(layer.kind); },
                    [](Scene&, Layer& layer, int kind) {
                        layer = reinterpreted(layer, static_cast<LayerKind>(kind), layer.channel);
                    }});
    const auto channels = [](const Scene&, const Layer& layer) {
        return Scale{.slid = {0, 1000}, .allowed = {1, static_cast<double>(layer.source->volume.info.channels)}};
    };
    QWidget* const channel = form.number(
        "channel", Form::tr("Channel"), channels,
        {[](const Scene&, const Layer& layer) { return layer.channel + 1.0; },
         [](Scene&, Layer& layer, double number) { layer = reinterpreted(layer, layer.kind, qRound(number) - 1); }});
    form.showWhen({form.addRow(Form::tr("Channel"), channel)}, [](const Scene&, const Layer& layer) {
        return layer.source->volume.info.channels > 1 && layer.kind != LayerKind::Colour;
    });
    form.addRow({}, rowOf({form.button("spacing", Form::tr("Correct Spacing…")),
                           form.button("saveVolume", Form::tr("Save As…"))}));
}

} // namespace voxray
