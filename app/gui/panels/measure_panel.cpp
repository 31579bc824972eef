#include "app/figure/overlays.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QListWidget>

namespace voxray {

void fillMeasurePanel(Form& form) {
    form.addRow({}, rowOf({form.button("distance", Form::tr("Distance")), form.button("angle", Form::tr("Angle"))}));
    const auto texts = [](const Project& project, const Layer&) {
        QStringList entries;
        for (const Measure& measure : project.annotations.measures) entries.append(textOfMeasure(project, measure));
        return entries;
    };
    QListWidget* const list =
        form.addList("measures", texts, Form::tr("Remove Measure"), [](Project& project, int row) {
            project.annotations.measures.erase(project.annotations.measures.begin() + row);
        });
    QObject::connect(list, &QListWidget::clicked, &form, [&form](const QModelIndex& entry) {
        form.document().edit(Form::tr("Move Crosshair"), [&](Project& project) {
            project.views.slices.crosshair = project.annotations.measures.at(entry.row())[0];
        });
    });
}

} // namespace voxray
