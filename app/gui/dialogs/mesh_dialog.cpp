#include "app/gui/dialogs/mesh_dialog.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace voxray {

void askForMeshOptions(const Layer& layer, QWidget& window, const std::function<void(const MeshOptions&)>& chosen) {
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle(QDialog::tr("Save Mesh"));
    auto* form = new QFormLayout(dialog);
    const auto options = std::make_shared<MeshOptions>(MeshOptions{.smoothing = MeshOptions().smoothingFor(layer)});

    const auto addNumber = [&](const QString& name, const QString& suffix) {
        const Setting<MeshOptions>* const setting = findSetting(meshSettings(), name);
        auto* box = named(objectNameOf(name), new QSpinBox);
        box->setRange(static_cast<int>(setting->bounds.low), static_cast<int>(setting->bounds.high));
        box->setSingleStep(10);
        box->setSuffix(suffix);
        box->setValue(setting->get(*options).toInt());
        QObject::connect(box, &QSpinBox::valueChanged, dialog, [=](int value) { setting->set(*options, value); });
        form->addRow(setting->row.title, box);
    };
    addNumber("smooth", QDialog::tr(" iterations"));
    addNumber("simplify", "%");

    if (layer.labels() && std::ranges::count(*layer.labels(), true, &Label::isVisible) > 1) {
        const Setting<MeshOptions>* const setting = findSetting(meshSettings(), "join-labels");
        auto* box = named(objectNameOf(setting->name), new QCheckBox(setting->row.title));
        QObject::connect(box, &QCheckBox::toggled, dialog, [=](bool isOn) { setting->set(*options, isOn); });
        form->addRow(QString(), box);
    }
    form->addRow(plainLabel(QDialog::tr("The mesh stays closed, and keeps its volume."), "quiet"));
    QDialogButtonBox* const buttons = buttonsFor(dialog);
    buttons->addButton(QDialog::tr("Save…"), QDialogButtonBox::AcceptRole)->setDefault(true);
    form->addRow(buttons);

    QObject::connect(dialog, &QDialog::accepted, &window, [=] { chosen(*options); });
    openOnce(dialog);
}

} // namespace voxray
