#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/keyframes.hpp"

#include <QListWidget>

namespace voxray {

void fillKeyframePanel(Form& form) {
    form.addRow({}, rowOf({form.button("addKeyframe", Form::tr("Add This View")),
                           form.button("exportMovie", Form::tr("Export Movie…"))}));
    QListWidget* const list = form.addList(
        "keyframes",
        [](const Project& project, const Layer&) {
            return numbered(Form::tr("Keyframe %1"), project.keyframes.size());
        },
        Form::tr("Remove Keyframe"),
        [](Project& project, int row) { project.keyframes.erase(project.keyframes.begin() + row); });
    QObject::connect(list, &QListWidget::clicked, &form, [&form](const QModelIndex& entry) {
        form.document().edit(Form::tr("Go to Keyframe"),
                             [&](Project& project) { project = atKeyframe(project, entry.row()); });
    });
}

} // namespace voxray
