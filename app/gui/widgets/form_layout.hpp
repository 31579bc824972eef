#pragma once

#include <QFormLayout>

namespace voxray {

/// Qt 6.4 writes past an array where a form has both hidden rows and one whose height follows its width.
class FormLayout : public QFormLayout {
public:
    using QFormLayout::QFormLayout;

    bool hasHeightForWidth() const override {
        for (int row = 0; row < rowCount(); ++row)
            if (!isRowVisible(row)) return false;
        return QFormLayout::hasHeightForWidth();
    }
};

} // namespace voxray
