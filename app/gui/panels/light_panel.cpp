#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/controls.hpp"

#include <bit>

namespace voxray {
namespace {

template <class Value> Binding<Value> inRig(Value LightRig::*part) {
    return inScene<Value>(&Scene::lighting, &Lighting::rig, part);
}

template <class Value> Binding<Value> inPhotography(Value Photography::*part) {
    return inScene<Value>(&Scene::photography, part);
}

bool isCinematic(const Scene& scene, const Layer& /*layer*/) {
    return scene.mode == Mode::Cinematic;
}

std::vector<QWidget*> addRig(Form& form) {
    QStringList titles;
    for (const RigPreset& preset : rigPresets()) titles.append(QString::fromUtf8(preset.title));
    const Binding<int> preset{
        [](const Scene& scene, const Layer&) { return presetOf(scene.lighting.rig).value_or(-1); },
        [](Scene& scene, Layer&, int index) { scene.lighting.rig = rigPresets()[index].rig; }};
    const Binding<bool> isFixed{
        inScene<bool>(&Scene::lighting, &Lighting::isFixed).get,
        [](Scene& scene, Layer&, bool isOn) { scene.lighting = withFixing(scene.lighting, scene.camera, isOn); }};
    QWidget* const fixing = form.toggle("lightFixed", Form::tr("Fixed"), isFixed);
    fixing->setToolTip(Form::tr("The light stays where it is while you go around the volume"));
    return {form.addChoice("lighting", Form::tr("Preset"), titles, preset),
            form.addRow(Form::tr("Direction"), rowOf({form.button("moveLight", Form::tr("Drag It")), fixing})),
            form.addSlider("lightWidth", Form::tr("Softness"),
                           constantly({.slid = {2, 90},
                                       .allowed = {narrowestKeyDegrees, widestKeyDegrees},
                                       .unit = "°",
                                       .isLogarithmic = true}),
                           inRig(&LightRig::widthDegrees)),
            form.addSlider("lightPower", Form::tr("Key light"), constantly({.slid = {0, 3}, .allowed = {0, mostPower}}),
                           inRig(&LightRig::keyPower)),
            form.addSlider("skyPower", Form::tr("Sky"), constantly({.slid = {0, 1.5}, .allowed = {0, mostPower}}),
                           inRig(&LightRig::skyPower))};
}

QWidget* addSamples(Form& form) {
    // Automatic, then 16 and its doublings.
    const int choices = 10, firstPower = 3;
    QStringList titles{Form::tr("Until clean")};
    for (int index = 1; index < choices; ++index) titles.append(QString::number(1 << (firstPower + index)));
    const auto get = [=](const Scene& scene, const Layer&) {
        const auto samples = static_cast<unsigned>(scene.photography.samples);
        const int index = std::countr_zero(samples) - firstPower;
        return samples == 0 ? 0 : std::has_single_bit(samples) && index > 0 && index < choices ? index : -1;
    };
    const auto set = [=](Scene& scene, Layer&, int index) {
        scene.photography.samples = index == 0 ? 0 : 1 << (firstPower + index);
    };
    return form.addChoice("samples", Form::tr("Samples"), titles, {get, set});
}

std::vector<QWidget*> addPhotography(Form& form) {
    const Binding<bool> isFilmic{
        [](const Scene& scene, const Layer&) { return scene.photography.tone == Tone::Filmic; },
        [](Scene& scene, Layer&, bool isOn) { scene.photography.tone = isOn ? Tone::Filmic : Tone::Linear; }};
    return {form.addSlider("rimPower", Form::tr("Rim light"), constantly({.slid = {0, 4}, .allowed = {0, mostPower}}),
                           inRig(&LightRig::rimPower)),
            form.addRow(Form::tr("Colours"),
                        rowOf({form.colour("lightColour", Form::tr("Key Light's Colour"), inRig(&LightRig::keyColour)),
                               form.colour("skyColour", Form::tr("Sky's Colour"), inRig(&LightRig::skyColour)),
                               form.colour("groundColour", Form::tr("Ground's Colour"), inRig(&LightRig::groundColour)),
                               form.colour("rimColour", Form::tr("Rim Light's Colour"), inRig(&LightRig::rimColour))})),
            form.addSlider("gloss", Form::tr("Gloss"), constantly({.allowed = {0, 1}}), inRig(&LightRig::gloss)),
            form.addSlider("exposure", Form::tr("Exposure"),
                           constantly({.slid = {-3, 3}, .allowed = {-mostStops, mostStops}, .unit = " EV"}),
                           inPhotography(&Photography::exposureStops)),
            form.addSlider("aperture", Form::tr("Aperture"),
                           constantly({.slid = {0, 10}, .allowed = {0, widestApertureDegrees}, .unit = "°"}),
                           inPhotography(&Photography::apertureDegrees)),
            form.addRow(Form::tr("Focus"), rowOf({form.button("focus", Form::tr("On a Point")),
                                                  form.button("autoFocus", Form::tr("Automatic"))})),
            addSamples(form),
            form.addRow({}, rowOf({form.toggle("denoise", Form::tr("Denoise"), inPhotography(&Photography::denoises)),
                                   form.toggle("filmic", Form::tr("Filmic Tones"), isFilmic)}))};
}

} // namespace

void fillLightPanel(Form& form) {
    const auto isLit = [](const Scene& scene, const Layer& layer) {
        return isCinematic(scene, layer) || (scene.isShaded && !isProjection(scene.mode));
    };
    form.addToggle("shading", Form::tr("Shade Surfaces"), inScene<bool>(&Scene::isShaded));
    QWidget* const switches = form.addRow(
        {},
        rowOf({form.toggle("shadows", Form::tr("Shadows"), inScene<bool>(&Scene::lighting, &Lighting::castsShadows)),
               form.toggle("occlusion", Form::tr("Occlusion"),
                           inScene<bool>(&Scene::lighting, &Lighting::occludesSky))}));
    form.showWhen({switches}, [=](const Scene& scene, const Layer& layer) {
        return isLit(scene, layer) && !isCinematic(scene, layer);
    });
    form.showWhen(addRig(form), isLit);
    form.showWhen(addPhotography(form), isCinematic);
}

} // namespace voxray
