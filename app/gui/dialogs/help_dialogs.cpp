#include "app/gui/dialogs/help_dialogs.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"

#include <QAction>
#include <QApplication>
#include <QDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QMessageBox>

namespace voxray {
namespace {

QString controlRow(const QString& what, const QString& how) {
    return "<tr><td style='color:#9298a3'>" + what.toHtmlEscaped() + "&emsp;</td><td>" + how.toHtmlEscaped() +
           "</td></tr>";
}

QStringList pointerRows() {
    const auto heading = [](const char* text) {
        return "<tr><td colspan='2'><b>" + QDialog::tr(text) + "</b></td></tr>";
    };
    const auto row = [](const char* what, const char* how) { return controlRow(QDialog::tr(what), QDialog::tr(how)); };
    return {heading("3D view"),
            row("Turn", "Drag"),
            row("Pan", "Right-drag"),
            row("Zoom to the cursor", "Wheel"),
            row("Put the crosshair there", "Click"),
            row("Move the light", "Ctrl and drag"),
            heading("Slices"),
            row("Move the crosshair", "Click or drag"),
            row("Step through", "Wheel"),
            row("Window and level", "Right-drag"),
            row("Tilt", "Ctrl and drag"),
            row("Zoom to the cursor", "Ctrl and wheel"),
            heading("Any view"),
            row("Pan", "Shift and drag"),
            row("Alone, or all four", "Double-click"),
            heading("Mosaic"),
            row("Shift all slices", "Wheel"),
            row("Open a slice", "Double-click"),
            heading("Measures"),
            row("Select or move one", "Drag its line"),
            row("Reshape it", "Drag its dots"),
            row("Remove a freehand corner", "Right-click"),
            heading("While drawing a curve"),
            row("Add a point", "Click"),
            row("Move a point", "Drag"),
            row("Remove a point", "Right-click"),
            heading("While moving a layer"),
            row("Move it", "Drag"),
            row("Turn it", "Ctrl and drag")};
}

} // namespace

void showControls(QWidget& window) {
    QStringList keys;
    for (const QAction* action : window.findChildren<QAction*>(Qt::FindDirectChildrenOnly))
        if (!action->shortcut().isEmpty())
            keys.append(controlRow(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));

    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QDialog::tr("Controls"));
    auto* columns = new QHBoxLayout(dialog);
    columns->setSpacing(32);
    const qsizetype half = (keys.size() + 1) / 2;
    for (const QStringList& rows : {pointerRows(), keys.first(half), keys.sliced(half)})
        columns->addWidget(new QLabel("<table cellspacing='3'>" + rows.join("") + "</table>"), 0, Qt::AlignTop);
    dialog->show();
}

void showAbout(QWidget& window) {
    const QString html =
        QDialog::tr("<h3>Voxray %1</h3>A volume viewer under the MIT licence.<br>Not a medical device.")
            .arg(QApplication::applicationVersion());
    auto* box = new QMessageBox(QMessageBox::NoIcon, QDialog::tr("About Voxray"), html, QMessageBox::Close, &window);
    openOnce(box);
}

} // namespace voxray
