#include "app/gui/dialogs/raw_dialog.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/widgets/controls.hpp"

#include <QComboBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace voxray {

RawDialog::RawDialog(const QString& path, const QString& why, QWidget* parent)
    : QDialog(parent), fileBytes_(QFileInfo(path).size()), type_(new QComboBox), byteOrder_(new QComboBox),
      headerBytes_(new QSpinBox), verdict_(plainLabel()) {
    setWindowTitle(tr("Open as Raw Voxels"));
    const RawLayout named = rawLayoutFromName(QFileInfo(path).fileName());

    auto *sizes = new QHBoxLayout, *spacings = new QHBoxLayout;
    for (int axis = 0; axis < 3; ++axis) {
        sizes->addWidget(size_[axis] = new QSpinBox, 1);
        size_[axis]->setObjectName(QString("size") + "XYZ"[axis]);
        size_[axis]->setRange(1, 1'000'000);
        size_[axis]->setValue(named.size.value_or(glm::ivec3(256))[axis]);
        connect(size_[axis], &QSpinBox::valueChanged, this, &RawDialog::checkLength);
        spacings->addWidget(spacing_[axis] = new QDoubleSpinBox, 1);
        spacing_[axis]->setDecimals(5);
        spacing_[axis]->setRange(1e-5, 1e5);
        spacing_[axis]->setValue(named.spacing.value_or(glm::dvec3(1))[axis]);
    }
    type_->setObjectName("type");
    type_->addItems(elementTypeNames());
    type_->setCurrentIndex(static_cast<int>(named.type.value_or(ElementType::UInt8)));
    byteOrder_->addItems({tr("Little-endian"), tr("Big-endian")});
    byteOrder_->setCurrentIndex(named.bigEndian.value_or(false) ? 1 : 0);
    headerBytes_->setRange(0, std::numeric_limits<int>::max());
    headerBytes_->setSuffix(tr(" bytes"));

    QDialogButtonBox* const buttons = buttonsFor(this, QDialogButtonBox::Open);
    open_ = buttons->button(QDialogButtonBox::Open);
    QLabel* const reason = plainLabel(QString(why).replace(path, QFileInfo(path).fileName()), "quiet");
    reason->setWordWrap(true);

    auto* form = new QFormLayout(this);
    form->addRow(reason);
    form->addRow(tr("Voxels (x, y, z)"), sizes);
    form->addRow(tr("Spacing"), spacings);
    form->addRow(tr("Type"), type_);
    form->addRow(tr("Byte order"), byteOrder_);
    form->addRow(tr("Header"), headerBytes_);
    form->addRow(verdict_);
    form->addRow(buttons);

    connect(type_, &QComboBox::currentIndexChanged, this, &RawDialog::checkLength);
    connect(headerBytes_, &QSpinBox::valueChanged, this, &RawDialog::checkLength);
    checkLength();
}

RawLayout RawDialog::rawLayout() const {
    return {.size = glm::ivec3(size_[0]->value(), size_[1]->value(), size_[2]->value()),
            .type = static_cast<ElementType>(type_->currentIndex()),
            .spacing = glm::dvec3(spacing_[0]->value(), spacing_[1]->value(), spacing_[2]->value()),
            .bigEndian = byteOrder_->currentIndex() == 1,
            .headerBytes = headerBytes_->value()};
}

void RawDialog::checkLength() {
    const RawLayout raw = rawLayout();
    const quint64 bytes = sizeInBytes(*raw.type) * raw.size->x * raw.size->y * raw.size->z + *raw.headerBytes;
    const bool fits = bytes == static_cast<quint64>(fileBytes_);
    open_->setEnabled(fits);
    verdict_->setText(fits ? tr("That fits the file's %1 bytes.").arg(fileBytes_)
                           : tr("That makes %1 bytes, but the file has %2.").arg(bytes).arg(fileBytes_));
}

} // namespace voxray
