#include "app/gui/widgets/lengths_edit.hpp"

#include "app/project/settings/text_values.hpp"
#include "app/project/usage_error.hpp"

#include <QBoxLayout>
#include <QLineEdit>

namespace voxray {

LengthsEdit::LengthsEdit(glm::dvec3 start) : start_(start) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (int axis = 0; axis < 3; ++axis) {
        row->addWidget(edits_[axis] = new QLineEdit(QString::number(start[axis])));
        edits_[axis]->setObjectName(QString("length") + "XYZ"[axis]);
        connect(edits_[axis], &QLineEdit::textChanged, this, &LengthsEdit::changed);
    }
}

std::optional<glm::dvec3> LengthsEdit::lengths() const {
    glm::dvec3 typed = start_;
    try {
        for (int axis = 0; axis < 3; ++axis)
            if (const QString text = edits_[axis]->text(); text != QString::number(start_[axis]))
                typed[axis] = numberFrom(text, lengthBounds);
    } catch (const UsageError&) {
        return std::nullopt;
    }
    return typed;
}

} // namespace voxray
