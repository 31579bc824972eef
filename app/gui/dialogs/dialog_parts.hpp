#pragma once

#include "compute/array/element_type.hpp"

#include <QDialog>
#include <QDialogButtonBox>

namespace voxray {

/// Does not block. The dialog deletes itself once it is closed.
inline void openOnce(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

/// Cancel and those others, wired to accept or reject the dialog.
inline QDialogButtonBox* buttonsFor(QDialog* dialog, QDialogButtonBox::StandardButtons others = {}) {
    auto* buttons = new QDialogButtonBox(others | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

/// In the order of `ElementType`.
inline QStringList elementTypeNames() {
    QStringList names;
    for (int type = 0; type < elementTypeCount; ++type)
        names.append(QString::fromUtf8(nameOf(static_cast<ElementType>(type))));
    return names;
}

} // namespace voxray
