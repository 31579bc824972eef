#include "app/gui/dialogs/spacing_dialog.hpp"

#include "app/formats/placement.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/document.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/lengths_edit.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/sources/source_edits.hpp"
#include "compute/volume/derived.hpp"

#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>

namespace voxray {

void askForSpacing(Document& document, QWidget& window) {
    const std::shared_ptr<const Source> source = document.layer()->source;
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle(QDialog::tr("Correct Spacing"));

    auto* spacing = new LengthsEdit(source->volume.info.spacing());
    auto* unit = new QComboBox;
    const QString statedUnit = QString::fromStdString(source->volume.info.unit);
    unit->addItem(QDialog::tr("None"), QString());
    for (const QString symbol : {"m", "cm", "mm", "µm", "nm", "Å"}) unit->addItem(symbol, symbol);
    if (!statedUnit.isEmpty() && unit->findData(statedUnit) < 0) unit->addItem(statedUnit, statedUnit);
    unit->setCurrentIndex(statedUnit.isEmpty() ? 0 : unit->findData(statedUnit));
    QLabel* const hint = plainLabel({}, "quiet");
    QDialogButtonBox* const buttons = buttonsFor(dialog, QDialogButtonBox::Ok);

    auto* form = new QFormLayout(dialog);
    form->addRow(QDialog::tr("Spacing (x, y, z)"), spacing);
    form->addRow(QDialog::tr("Unit"), unit);
    form->addRow(hint);
    form->addRow(buttons);

    const auto check = [=] {
        const std::optional<glm::dvec3> lengths = spacing->lengths();
        const bool isValid = lengths && isUsable(withSpacing(source->volume, *lengths).info.worldFromVoxel);
        buttons->button(QDialogButtonBox::Ok)->setEnabled(isValid);
        hint->setText(isValid ? QDialog::tr("The file stays as it is. Save Volume As keeps the correction.")
                              : QDialog::tr("Type three positive numbers, such as 0.25."));
    };
    check();
    QObject::connect(spacing, &LengthsEdit::changed, dialog, check);
    QObject::connect(dialog, &QDialog::accepted, &document, [=, &document] {
        document.edit(QDialog::tr("Correct Spacing"), [&](Project& project) {
            project =
                withCorrected(project, *source, *spacing->lengths(), unit->currentData().toString().toStdString());
            project.views.camera = framingVisible(project, 1);
            project.views.slices = framingSlices(project);
        });
    });
    openOnce(dialog);
}

} // namespace voxray
