#include "app/gui/dialogs/conversion_dialog.hpp"

#include "app/formats/write_volume.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/lengths_edit.hpp"
#include "app/project/operations/seen_volume.hpp"
#include "compute/error.hpp"
#include "compute/volume/derived.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace voxray {

ConversionDialog::ConversionDialog(const Project& project, std::size_t index, QWidget* parent)
    : QDialog(parent), volume_(project.layers[index].placed()), format_(new QComboBox), type_(new QComboBox),
      spacing_(new LengthsEdit(volume_.spacing())), nearest_(new QCheckBox(tr("Make no new values, as labels need"))),
      onlyShown_(named("onlyShown", new QCheckBox(tr("Leave out the labels that are switched off")))),
      outcome_(plainLabel({}, "quiet")) {
    const Layer& layer = project.layers[index];
    const VoxelBox crop = boxWithinCrop(project, layer);
    nearest_->setChecked(layer.labels() != nullptr);
    onlyShown_->setChecked(true);
    setWindowTitle(tr("Save Volume As"));
    format_->setObjectName("format");
    for (const Writer& offered : writers()) format_->addItem(offered.name);
    type_->setObjectName("type");
    type_->addItem(tr("As it is"));
    type_->addItems(elementTypeNames());

    auto *firsts = new QHBoxLayout, *lasts = new QHBoxLayout;
    for (int axis = 0; axis < 3; ++axis) {
        firsts->addWidget(first_[axis] = new QSpinBox, 1);
        lasts->addWidget(last_[axis] = new QSpinBox, 1);
        first_[axis]->setObjectName(QString("first") + "XYZ"[axis]);
        for (QSpinBox* box : {first_[axis], last_[axis]}) box->setRange(0, volume_.size[axis] - 1);
        first_[axis]->setValue(crop.origin[axis]);
        last_[axis]->setValue(crop.origin[axis] + crop.size[axis] - 1);
        for (QSpinBox* box : {first_[axis], last_[axis]})
            connect(box, &QSpinBox::valueChanged, this, &ConversionDialog::showOutcome);
    }
    QDialogButtonBox* const buttons = buttonsFor(this);
    save_ = buttons->addButton(tr("Save…"), QDialogButtonBox::AcceptRole);
    save_->setDefault(true);

    auto* form = new QFormLayout(this);
    form->addRow(tr("Format"), format_);
    form->addRow(tr("Type"), type_);
    form->addRow(tr("First voxel (x, y, z)"), firsts);
    form->addRow(tr("Last voxel"), lasts);
    const QString unit = layer.placement.scale != 1 ? project.world.unitText() : QString::fromStdString(volume_.unit);
    form->addRow(plainLabel(unit.isEmpty() ? tr("Resample to") : tr("Resample to (%1)").arg(unit)), spacing_);
    form->addRow(QString(), nearest_);
    form->addRow(QString(), onlyShown_);
    const auto isOff = [](const Label& label) { return !label.isVisible && !label.isBackground; };
    const std::vector<Layer> saved = layersSavedWith(project, index);
    form->setRowVisible(onlyShown_, std::ranges::any_of(saved, [&](const Layer& one) {
                            return one.labels() && std::ranges::any_of(*one.labels(), isOff);
                        }));
    form->addRow(outcome_);
    form->addRow(buttons);

    connect(spacing_, &LengthsEdit::changed, this, &ConversionDialog::showOutcome);
    showOutcome();
}

const Writer& ConversionDialog::writer() const {
    return writers().at(format_->currentIndex());
}

Conversion ConversionDialog::conversion() const {
    Conversion chosen{.crop = std::array<IndexRange, 3>{},
                      .interpolation = nearest_->isChecked() ? Interpolation::Nearest : Interpolation::Linear};
    for (int axis = 0; axis < 3; ++axis) (*chosen.crop)[axis] = {first_[axis]->value(), last_[axis]->value() + 1};
    if (spacing_->lengths() != volume_.spacing()) chosen.spacing = spacing_->lengths();
    if (type_->currentIndex() > 0) chosen.type = static_cast<ElementType>(type_->currentIndex() - 1);
    return chosen;
}

bool ConversionDialog::dropsHiddenLabels() const {
    return onlyShown_->isChecked();
}

void ConversionDialog::showOutcome() {
    try {
        VolumeInfo part = volume_;
        for (int axis = 0; axis < 3; ++axis) part.size[axis] = last_[axis]->value() - first_[axis]->value() + 1;
        if (std::min({part.size.x, part.size.y, part.size.z}) < 1) throw Error("The last voxel lies before the first.");
        if (!spacing_->lengths()) throw Error("Type three positive numbers, such as 0.25.");
        const glm::ivec3 size = sizeForSpacing(part, *spacing_->lengths());
        outcome_->setText(tr("%1 × %2 × %3 voxels").arg(size.x).arg(size.y).arg(size.z));
        save_->setEnabled(true);
    } catch (const Error& error) {
        outcome_->setText(error.what());
        save_->setEnabled(false);
    }
}

} // namespace voxray
