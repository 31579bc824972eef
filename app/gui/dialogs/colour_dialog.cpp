#include "app/gui/dialogs/colour_dialog.hpp"

#include "app/figure/canvas.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"

#include <QColorDialog>

namespace voxray {

void askForColour(QWidget& window, glm::dvec3 start, const std::function<void(glm::dvec3)>& chosen) {
    auto* dialog = new QColorDialog(qColourOf(start), &window);
    QObject::connect(dialog, &QColorDialog::colorSelected, &window,
                     [chosen](const QColor& colour) { chosen(colourOf(colour)); });
    openOnce(dialog);
}

} // namespace voxray
