#include "app/gui/dialogs/series_dialog.hpp"

#include "app/gui/dialogs/dialog_parts.hpp"

#include <QBoxLayout>
#include <QListWidget>

namespace voxray {

SeriesDialog::SeriesDialog(std::vector<SeriesChoice> choices, QWidget* parent)
    : QDialog(parent), choices_(std::move(choices)), list_(new QListWidget) {
    setWindowTitle(tr("Choose a Volume"));
    list_->setUniformItemSizes(true);
    for (const SeriesChoice& offered : choices_) list_->addItem(offered.label);
    list_->setCurrentRow(0);

    QDialogButtonBox* const buttons = buttonsFor(this, QDialogButtonBox::Open);
    auto* column = new QVBoxLayout(this);
    column->addWidget(list_);
    column->addWidget(buttons);
    resize(fontMetrics().horizontalAdvance('0') * 72, fontMetrics().height() * 20);

    connect(list_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
}

const SeriesChoice& SeriesDialog::choice() const {
    return choices_.at(list_->currentRow());
}

} // namespace voxray
