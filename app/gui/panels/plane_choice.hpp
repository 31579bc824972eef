#pragma once

#include "app/gui/panels/form.hpp"
#include "app/project/slice_planes.hpp"

#include <QComboBox>

namespace voxray {

/// Gives the entries of a row that chooses among planes or layouts the names that suit the data.
inline void followTitles(Form& form, QWidget* row, QStringList (*titlesOf)(bool hasAnatomy)) {
    form.follow<QStringList>(
        [=](const Project& project, const Layer&) { return titlesOf(project.world.hasOrientation); },
        [box = qobject_cast<QComboBox*>(row)](const QStringList& titles) {
            for (int index = 0; index < titles.size(); ++index) box->setItemText(index, titles[index]);
        });
}

/// A row that chooses one of the three slices. `set` is called only for another than the present one.
inline QWidget* addPlaneChoice(Form& form, const QString& id, const QString& title, Pane (*get)(const Project&),
                               void (*set)(Project&, Pane)) {
    QWidget* const row =
        form.addChoice(id, title, planeTitles(true),
                       {[=](const Project& project, const Layer&) { return static_cast<int>(get(project)) - 1; },
                        [=](Project& project, Layer&, int index) {
                            if (const auto slice = static_cast<Pane>(index + 1); slice != get(project))
                                set(project, slice);
                        }});
    followTitles(form, row, planeTitles);
    return row;
}

} // namespace voxray
