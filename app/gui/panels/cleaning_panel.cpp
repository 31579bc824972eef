#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/cleaning/cleaning.hpp"

namespace voxray {
namespace {

QStringList cleanupTitlesOf(const Project& /*project*/, const Layer& layer) {
    QStringList titles;
    for (const Cleanup& step : layer.cleanups) {
        if (const auto* lasso = std::get_if<Lasso>(&step)) {
            titles.append(lasso->hidesInside ? Form::tr("Inside a lasso") : Form::tr("Outside a lasso"));
        } else if (const auto* zone = std::get_if<Zone>(&step)) {
            titles.append(Form::tr("Beyond a zone around %1 points").arg(zone->centres->size()));
        } else if (const double least = std::get<ComponentFilter>(step).leastVoxels; least > 0) {
            titles.append(Form::tr("Components under %1 voxels").arg(least, 0, 'g', 12));
        } else {
            titles.append(Form::tr("All but the largest component"));
        }
    }
    return titles;
}

} // namespace

void fillCleaningPanel(Form& form) {
    form.addRow(Form::tr("Lasso"), rowOf({form.button("hideInside", Form::tr("Hide Inside")),
                                          form.button("hideOutside", Form::tr("Hide Outside"))}));
    form.addRow(Form::tr("Components"), rowOf({form.button("keepLargest", Form::tr("Keep Largest")),
                                               form.button("hideSmall", Form::tr("Hide Small…"))}));
    form.showWhen(
        {form.addRow(Form::tr("Zone"), form.button("zone", Form::tr("Keep Near the Model…")))},
        [](const Project& project, const Layer&) { return std::ranges::any_of(project.layers, centresZones); });
    form.addList("cleanups", cleanupTitlesOf, Form::tr("Show Again"),
                 [&document = form.document()](Project& project, int row) {
                     std::vector<Cleanup>& steps = project.layers[document.layerIndex()].cleanups;
                     steps.erase(steps.begin() + row);
                 });
    form.addRow({}, rowOf({form.button("labelThreshold", Form::tr("Make Label")),
                           form.button("statistics", Form::tr("Statistics…")),
                           form.button("saveMesh", Form::tr("Save Mesh…"))}));
}

} // namespace voxray
