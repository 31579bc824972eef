#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <bit>

namespace voxray {
namespace {

QWidget* addDirection(Form& form) {
    // The light stays where it is, which the setting alone would not see to.
    const Binding<bool> isFixed{[](const Project& project, const Layer&) { return project.rendering.lighting.isFixed; },
                                [](Project& project, Layer&, bool isOn) {
                                    project.rendering.lighting =
                                        withFixing(project.rendering.lighting, project.views.camera, isOn);
                                }};
    QWidget* const fixing = form.toggle("lightFixed", Form::tr("Fixed"), isFixed);
    fixing->setToolTip(Form::tr("The light stays where it is while you go around the volume"));
    return form.addRow(Form::tr("Direction"), rowOf({form.button("moveLight", Form::tr("Drag It")), fixing}));
}

QWidget* addSamples(Form& form) {
    // Automatic, then 16 and its doublings.
    const int choices = 10, firstPower = 3;
    QStringList titles{Form::tr("Until clean")};
    for (int index = 1; index < choices; ++index) titles.append(QString::number(1 << (firstPower + index)));
    const auto get = [=](const Project& project, const Layer&) {
        const auto samples = static_cast<unsigned>(project.rendering.cinematic.samples);
        const int index = std::countr_zero(samples) - firstPower;
        return samples == 0 ? 0 : std::has_single_bit(samples) && index > 0 && index < choices ? index : -1;
    };
    const auto set = [=](Project& project, Layer&, int index) {
        project.rendering.cinematic.samples = index == 0 ? 0 : 1 << (firstPower + index);
    };
    return form.addChoice("samples", Form::tr("Samples"), titles, {get, set});
}

} // namespace

void fillLightPanel(Form& form) {
    form.add("shading");
    form.showLike("shadows", {form.addRow({}, rowOf({form.control("shadows"), form.control("occlusion")}))});
    form.add("lighting");
    form.showLike("lighting", {addDirection(form)});
    for (const char* name : {"light-width", "light-power", "sky-power", "rim-power"}) form.add(name);
    form.showLike("light-colour", {form.addRow(Form::tr("Colours"),
                                               rowOf({form.control("light-colour"), form.control("sky-colour"),
                                                      form.control("ground-colour"), form.control("rim-colour")}))});
    for (const char* name : {"gloss", "exposure", "aperture"}) form.add(name);
    form.showLike("aperture", {form.addRow(Form::tr("Focus"), rowOf({form.button("focus", Form::tr("On a Point")),
                                                                     form.button("autoFocus", Form::tr("Automatic"))})),
                               addSamples(form)});
}

} // namespace voxray
