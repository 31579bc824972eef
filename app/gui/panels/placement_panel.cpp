#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

namespace voxray {

void fillPlacementPanel(Form& form) {
    form.add("move");
    form.add("turn");
    const auto mirror = [&](const char* id, int axis) {
        return form.toggle(id, QString("xyz"[axis]),
                           {[axis](const Project&, const Layer& layer) { return layer.placement.mirror[axis]; },
                            [axis](Project&, Layer& layer, bool isOn) { layer.placement.mirror[axis] = isOn; }});
    };
    form.addRow(Form::tr("Mirror"), rowOf({mirror("mirrorX", 0), mirror("mirrorY", 1), mirror("mirrorZ", 2)}));
    form.addRow({}, rowOf({form.button("moveLayer", Form::tr("Drag in the Views")),
                           form.button("putBack", Form::tr("Put Back"))}));
}

} // namespace voxray
