#include "app/figure/overlays.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QListWidget>

namespace voxray {

void fillMeasurePanel(Form& form) {
    form.addRow({}, rowOf({form.button("distance", Form::tr("Distance")), form.button("angle", Form::tr("Angle"))}));
    const auto texts = [](const Scene& scene, const Layer&) {
        QStringList entries;
        for (const Measure& measure : scene.measures) entries.append(textOfMeasure(scene, measure));
        return entries;
    };
    QListWidget* const list = form.addList("measures", texts, Form::tr("Remove Measure"), [](Scene& scene, int row) {
        scene.measures.erase(scene.measures.begin() + row);
    });
    QObject::connect(list, &QListWidget::clicked, &form, [&form](const QModelIndex& entry) {
        form.document().edit(Form::tr("Move Crosshair"),
                             [&](Scene& scene) { scene.slices.crosshair = scene.measures.at(entry.row()).front(); });
    });
}

} // namespace voxray
