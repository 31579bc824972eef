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
    return [=](const Project&, const Layer& layer) { return describe(layer.source->volume.info); };
}

} // namespace

void fillVolumePanel(Form& form) {
    form.addText("file", Form::tr("Source"), [](const Project&, const Layer& layer) { return layer.source->name(); });
    const auto hasVoxels = [](const Project&, const Layer& layer) { return !layer.holdsGeometry(); };
    form.showWhen({form.addText("voxels", Form::tr("Voxels"),
                                aboutVolume([](const VolumeInfo& info) { return timesOf(info.size, 9); })),
                   form.addText("spacingText", Form::tr("Spacing"), aboutVolume([](const VolumeInfo& info) {
                                    return timesOf(info.spacing(), 3) + ' ' + QString::fromStdString(info.unit);
                                })),
                   form.addText("type", Form::tr("Type"),
                                [](const Project&, const Layer& layer) {
                                    return QString::fromUtf8(
                                        nameOf(layer.source->drawn.value_or(layer.source->volume).info.type));
                                })},
                  hasVoxels);
    form.addText("values", Form::tr("Holds"),
                 [](const Project&, const Layer& layer) { return layer.payload->textOfRange(layer); });
    form.add("kind");
    form.add("channel");
    form.showWhen({form.addRow({}, rowOf({form.button("header", Form::tr("Header…")),
                                          form.button("series", Form::tr("Other Series…"))})),
                   form.addRow({}, rowOf({form.button("spacing", Form::tr("Correct Spacing…")),
                                          form.button("saveVolume", Form::tr("Save As…"))}))},
                  hasVoxels);
}

} // namespace voxray
