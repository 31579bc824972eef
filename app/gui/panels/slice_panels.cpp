#include "app/gui/panels/panels.hpp"
#include "app/gui/panels/plane_choice.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/views.hpp"

namespace voxray {

void fillSlicePanel(Form& form) {
    form.add("crosshair");
    form.add("slice-tilt")->setToolTip(Form::tr("Or hold Ctrl and drag on a slice"));
}

void fillCurvePanel(Form& form) {
    form.addRow({}, rowOf({form.button("curve", Form::tr("Draw Curve")), form.button("removeCurve", Form::tr("Remove")),
                           form.button("saveSurface", Form::tr("Save Surface…"))}));
    addPlaneChoice(form, "curveSlice", Form::tr("Drawn on"), paneOfCurve, startCurve);
    form.add("curve-slab");
    form.add("curve-slab-mode");
    const auto reaches = [](const Project& project, const Layer&) {
        const glm::dvec2 full = fullReachOf(project);
        return Scale{.slid = {full.x, full.y},
                     .allowed = findSetting(projectSettings(), "curve-reach")->bounds,
                     .unit = ' ' + project.world.unitText()};
    };
    const auto addEdge = [&](const char* id, const QString& title, int end) {
        return form.addSlider(
            id, title, reaches,
            {[=](const Project& project, const Layer&) { return project.views.curved.sweep.reach[end]; },
             [=](Project& project, Layer&, double value) {
                 glm::dvec2& reach = project.views.curved.sweep.reach;
                 const double edge = extentOf(project).shortestEdge;
                 reach[end] = end == 0 ? std::min(value, reach.y - edge) : std::max(value, reach.x + edge);
             }});
    };
    form.showWhen({addEdge("sweptFrom", Form::tr("Swept from"), 0), addEdge("sweptTo", Form::tr("Swept to"), 1)},
                  [](const Project& project, const Layer&) { return !project.views.curved.sweep.points.empty(); });
}

} // namespace voxray
