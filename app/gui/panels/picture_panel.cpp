#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {

void fillPicturePanel(Form& form) {
    static constexpr std::array<glm::vec4, 3> usual{{{0, 0, 0, 1}, {0.22F, 0.23F, 0.25F, 1}, {1, 1, 1, 1}}};
    const auto indexOfBackground = [](const Project& project, const Layer&) {
        const auto found = std::ranges::find(usual, project.rendering.background);
        return found == usual.end() ? -1 : static_cast<int>(found - usual.begin());
    };
    form.addChoice(
        "background", Form::tr("Background"), {Form::tr("Black"), Form::tr("Grey"), Form::tr("White")},
        {indexOfBackground, [](Project& project, Layer&, int index) { project.rendering.background = usual[index]; }});
    form.add("step");
    const Settings<Project>& overlays = overlaySettings();
    for (std::size_t index = 0; index + 1 < overlays.size(); index += 2)
        form.addRow({}, rowOf({form.control(overlays[index].name), form.control(overlays[index + 1].name)}));
}

} // namespace voxray
