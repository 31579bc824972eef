#include "app/gui/panels/position_row.hpp"

#include "app/gui/widgets/controls.hpp"
#include "app/project/coordinates.hpp"

namespace voxray {

QWidget* positionControl(Form& form, const QString& id, const QString& title, const Reading<Scale>& scale,
                         const Binding<glm::dvec3>& binding) {
    QWidget* const row = named(id, rowOf({}));
    row->layout()->setSpacing(3);
    for (int axis = 0; axis < 3; ++axis) {
        const auto get = [=](const Project& project, const Layer& layer) {
            return inShownAxes(project.world, binding.get(project, layer))[axis];
        };
        const auto set = [=](Project& project, Layer& layer, double value) {
            glm::dvec3 shown = inShownAxes(project.world, binding.get(project, layer));
            shown[axis] = value;
            binding.set(project, layer, inShownAxes(project.world, shown));
        };
        QLabel* const letter = plainLabel({}, "quiet");
        letter->setFixedWidth(letter->fontMetrics().horizontalAdvance('R') + (axis == 0 ? 1 : 4));
        letter->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        form.follow<QString>([](const Project& project, const Layer&) { return axisLettersOf(project.world); },
                             [=](const QString& letters) {
                                 const QMap<QChar, QString> sides{{'R', Form::tr("right")},
                                                                  {'A', Form::tr("anterior")},
                                                                  {'L', Form::tr("left")},
                                                                  {'P', Form::tr("posterior")},
                                                                  {'S', Form::tr("superior")}};
                                 letter->setText(letters[axis]);
                                 letter->setToolTip(sides.contains(letters[axis])
                                                        ? Form::tr("This axis points %1").arg(sides[letters[axis]])
                                                        : QString());
                             });
        row->layout()->addWidget(letter);
        row->layout()->addWidget(form.number(QString("xyz"[axis]), title, scale, {get, set}));
    }
    return row;
}

} // namespace voxray
