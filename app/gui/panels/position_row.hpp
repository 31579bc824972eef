#pragma once

#include "app/gui/panels/form.hpp"

namespace voxray {

/// For a position, a shift, a direction or angles about the world's axes, which the binding has in LPS. It shows and
/// takes them in the axes that the user has chosen, each after the letter of its direction.
QWidget* positionControl(Form& form, const QString& id, const QString& title, const Reading<Scale>& scale,
                         const Binding<glm::dvec3>& binding);

inline QWidget* addPosition(Form& form, const QString& id, const QString& title, const Reading<Scale>& scale,
                            const Binding<glm::dvec3>& binding) {
    return form.addRow(title, positionControl(form, id, title, scale, binding));
}

} // namespace voxray
