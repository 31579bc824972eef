#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

namespace voxray {

void fillKeyframePanel(Form& form) {
    form.addRow({}, rowOf({form.button("addKeyframe", Form::tr("Add This View")),
                           form.button("previewKeyframes", Form::tr("Preview")),
                           form.button("exportMovie", Form::tr("Export…"))}));
}

} // namespace voxray
