#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "render/movie.hpp"

#include <QListWidget>

namespace voxray {

void fillKeyframePanel(Form& form) {
    form.addRow({}, rowOf({form.button("addKeyframe", Form::tr("Add This View")),
                           form.button("exportMovie", Form::tr("Export Movie…"))}));
    QListWidget* const list = form.addList(
        "keyframes",
        [](const Scene& scene, const Layer&) { return numbered(Form::tr("Keyframe %1"), scene.keyframes.size()); },
        Form::tr("Remove Keyframe"),
        [](Scene& scene, int row) { scene.keyframes.erase(scene.keyframes.begin() + row); });
    QObject::connect(list, &QListWidget::clicked, &form, [&form](const QModelIndex& entry) {
        form.document().edit(Form::tr("Go to Keyframe"), [&](Scene& scene) { scene = atKeyframe(scene, entry.row()); });
    });
}

} // namespace voxray
