#include "app/gui/activities/calculations.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/operations/calculate.hpp"
#include "compute/calculator/functions.hpp"

#include <QLineEdit>
#include <QMenu>

namespace voxray {
namespace {

QMenu* functionMenuFor(QLineEdit& edit) {
    auto* menu = new QMenu(&edit);
    for (const auto& [title, group] : {std::pair(Form::tr("Each Voxel"), pointwiseFunctions()),
                                       {Form::tr("One Number"), reductions()},
                                       {Form::tr("Filters"), volumeFunctions()},
                                       {Form::tr("Channels, Time and Stacks"), arrangingFunctions()}}) {
        QMenu* const part = menu->addMenu(title);
        for (const Function& function : group) {
            if (!isInputName(function.name)) continue;
            const auto insert = [&edit, name = QString::fromUtf8(function.name)] {
                edit.insert(name + '(' + edit.selectedText() + ')');
                edit.cursorBackward(false);
                edit.setFocus();
            };
            QObject::connect(part->addAction(QString::fromStdString(function.usage())), &QAction::triggered, &edit,
                             insert);
        }
    }
    return menu;
}

QString legendOf(const Project& project, const Layer& /*selected*/) {
    QStringList lines;
    for (const Layer& layer : project.layers)
        lines.append(letterOfLayer(lines.size()) + ":  " + QString::fromStdString(layer.name).simplified());
    return lines.join('\n');
}

} // namespace

void fillCalculatorPanel(Form& form, Calculations& calculations) {
    auto* edit = named("expression", new QLineEdit);
    edit->setPlaceholderText(Form::tr("gaussian(a, 2) - mean(a)"));
    edit->setAccessibleName(Form::tr("Expression"));
    edit->setToolTip(Form::tr("Press Enter. A volume becomes a new layer."));
    QToolButton* const functions = textButton("functions", "ƒ");
    functions->setToolTip(Form::tr("Insert a function"));
    functions->setFixedWidth(30);
    functions->setPopupMode(QToolButton::InstantPopup);
    functions->setMenu(functionMenuFor(*edit));
    form.addRow({}, rowOf({edit, functions}));

    QLabel* const reply = replyLabel();
    reply->setTextInteractionFlags(Qt::TextSelectableByMouse);
    form.addRow({}, reply)->hide();
    form.addText("legend", {}, legendOf);

    const auto say = [reply, edit](const QString& words, bool isError) {
        setWrappedReply(*reply, words, isError, edit->parentWidget()->width());
        reply->setHidden(words.isEmpty());
    };
    QObject::connect(edit, &QLineEdit::returnPressed, &form, [=, &calculations] {
        say({}, false);
        if (!edit->text().trimmed().isEmpty()) calculations.calculate(edit->text());
    });
    QObject::connect(edit, &QLineEdit::textEdited, &form, [=] { say({}, false); });
    QObject::connect(&form.document(), &Document::opened, &form, [=] { say({}, false); });
    QObject::connect(&calculations, &Calculations::answered, &form,
                     [=](const QString& number) { say(number.isEmpty() ? number : "= " + number, false); });
    QObject::connect(&calculations, &Calculations::refused, &form,
                     [=, &calculations](const QString& expression, const QString& message, int column) {
                         if (expression != edit->text() || !edit->isVisible()) return emit calculations.failed(message);
                         say(message, true);
                         if (column > 0) edit->setSelection(column - 1, 1);
                     });
}

} // namespace voxray
