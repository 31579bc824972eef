#include "app/gui/panels/panels.hpp"
#include "app/gui/switches.hpp"
#include "app/gui/widgets/controls.hpp"

namespace voxray {

void fillScenePanel(Form& form) {
    static constexpr std::array<glm::vec4, 3> usual{{{0, 0, 0, 1}, {0.22F, 0.23F, 0.25F, 1}, {1, 1, 1, 1}}};
    const auto indexOfBackground = [](const Scene& scene, const Layer&) {
        const auto found = std::ranges::find(usual, scene.background);
        return found == usual.end() ? -1 : static_cast<int>(found - usual.begin());
    };
    form.addChoice("background", Form::tr("Background"), {Form::tr("Black"), Form::tr("Grey"), Form::tr("White")},
                   {indexOfBackground, [](Scene& scene, Layer&, int index) { scene.background = usual[index]; }});
    const Reading<Scale> steps =
        constantly({.slid = {0.1, 2}, .allowed = {0.01, 100}, .unit = " vox", .isLogarithmic = true});
    form.addSlider("step", Form::tr("Step"), steps, inScene<double>(&Scene::stepInVoxels));

    const std::vector<OverlaySwitch> overlays = overlaySwitches();
    const auto toggle = [&](std::size_t index) {
        return form.toggle(overlays[index].id, overlays[index].title,
                           inScene<bool>(&Scene::overlays, overlays[index].member));
    };
    for (std::size_t index = 0; index + 1 < overlays.size(); index += 2)
        form.addRow({}, rowOf({toggle(index), toggle(index + 1)}));
    const Reading<Scale> seconds = constantly({.allowed = {0, 1e30}, .unit = " s"});
    QWidget* const timeStep =
        form.number("timeStep", Form::tr("Time Step"), seconds, inScene<double>(&Scene::secondsPerTimepoint));
    form.showWhen({form.addRow(Form::tr("Time step"), timeStep)},
                  [](const Scene& scene, const Layer&) { return scene.timepoints() > 1; });
}

} // namespace voxray
