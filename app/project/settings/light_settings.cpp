#include "app/project/settings/declare.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

using OfLight = Declare<Project>;

bool isPathTraced(const Project& project, const Layer& /*selected*/) {
    return project.rendering.mode == Mode::Cinematic;
}

bool isLit(const Project& project, const Layer& selected) {
    return isPathTraced(project, selected) || (project.rendering.isShaded && !isProjection(project.rendering.mode));
}

bool hasOptionalShadows(const Project& project, const Layer& selected) {
    return isLit(project, selected) && !isPathTraced(project, selected);
}

Row litRow(const QString& title, std::optional<ValueRange> slider = {}, bool isLogarithmic = false) {
    return {
        .section = Section::Light, .title = title, .slider = slider, .isLogarithmic = isLogarithmic, .isShown = isLit};
}

Row cinematicRow(const QString& title, std::optional<ValueRange> slider = {}) {
    return {.section = Section::Light, .title = title, .slider = slider, .isShown = isPathTraced};
}

Setting<Project> rigSetting() {
    Declaration as{.name = "lighting",
                   .type = SettingType::Choice,
                   .help = "%1; it sets all down to the gloss",
                   .row = litRow("Preset")};
    for (const RigPreset& preset : rigPresets()) {
        as.choices.append(QString::fromUtf8(preset.name));
        as.row.choiceTitles.append(QString::fromUtf8(preset.title));
    }
    return OfLight::derived(
        as,
        [as](const Project& project) {
            const std::optional<int> index = presetOf(project.rendering.lighting.rig);
            return index ? QJsonValue(as.choices[*index]) : QJsonValue();
        },
        [as](Project& project, const QJsonValue& value) {
            if (!value.isNull())
                project.rendering.lighting.rig = rigPresets()[choiceFrom(value.toString(), as.choices)].rig;
        });
}

template <class Part>
Setting<Project> colourSetting(Part part, const QString& name, const QString& help, const QString& title) {
    return OfLight::member(part, {.name = name, .type = SettingType::Colour, .help = help, .row = cinematicRow(title)},
                           jsonOfVector<glm::dvec3>,
                           [](const QJsonValue& value) { return glm::dvec3(colourFromJson(value)); });
}

bool saysAuto(const QJsonValue& value) {
    return value.isNull() || value.toString().compare("auto", Qt::CaseInsensitive) == 0;
}

Settings<Project> rigSettings() {
    const Bounds powers{0, mostPower};
    return {
        rigSetting(),
        OfLight::member(PART(rendering.lighting.rig.azimuthDegrees),
                        {.name = "light-azimuth",
                         .bounds = {-360, 360},
                         .unit = Unit::Degrees,
                         .help = "the key light, to the right of the eye"}),
        OfLight::member(
            PART(rendering.lighting.rig.elevationDegrees),
            {.name = "light-elevation", .bounds = {-90, 90}, .unit = Unit::Degrees, .help = "and above it"}),
        OfLight::member(PART(rendering.lighting.rig.widthDegrees), {.name = "light-width",
                                                                    .bounds = {narrowestKeyDegrees, widestKeyDegrees},
                                                                    .unit = Unit::Degrees,
                                                                    .help = "a wider one casts softer shadows",
                                                                    .row = litRow("Softness", {{2, 90}}, true)}),
        OfLight::member(PART(rendering.lighting.rig.keyPower), {.name = "light-power",
                                                                .valueName = "P",
                                                                .bounds = powers,
                                                                .help = "at 1, a white surface that faces it is white",
                                                                .row = litRow("Key light", {{0, 3}})}),
        colourSetting(PART(rendering.lighting.rig.keyColour), "light-colour", "cinematic: its colour",
                      "Key Light's Colour"),
        OfLight::member(PART(rendering.lighting.rig.rimPower),
                        {.name = "rim-power",
                         .valueName = "P",
                         .bounds = powers,
                         .help = "cinematic: of a second light, behind the volume",
                         .row = cinematicRow("Rim light", {{0, 4}})}),
        colourSetting(PART(rendering.lighting.rig.rimColour), "rim-colour", "cinematic: its colour",
                      "Rim Light's Colour"),
        OfLight::member(PART(rendering.lighting.rig.skyPower), {.name = "sky-power",
                                                                .valueName = "P",
                                                                .bounds = powers,
                                                                .help = "of the light from all around",
                                                                .row = litRow("Sky", {{0, 1.5}})}),
        colourSetting(PART(rendering.lighting.rig.skyColour), "sky-colour", "cinematic: its colour from above",
                      "Sky's Colour"),
        colourSetting(PART(rendering.lighting.rig.groundColour), "ground-colour", "cinematic: and from below",
                      "Ground's Colour"),
        OfLight::member(PART(rendering.lighting.rig.gloss), {.name = "gloss",
                                                             .valueName = "G",
                                                             .bounds = {0, 1},
                                                             .help = "cinematic: how much surfaces shine",
                                                             .row = cinematicRow("Gloss", {{0, 1}})}),
        OfLight::member(
            PART(rendering.lighting.isFixed),
            {.name = "light-fixed", .help = "the lights stand as for the anterior view, and do not follow the eye"})};
}

Settings<Project> cinematicSettings() {
    const Bounds counts{1, maxSamples};
    Row tones = cinematicRow("Tones");
    tones.choiceTitles = {"Filmic", "Linear"};
    return {
        OfLight::member(
            PART(rendering.cinematic.samples),
            {.name = "samples",
             .type = SettingType::Integer,
             .bounds = counts,
             .help = "cinematic: paths a pixel",
             .otherwise = "auto, as many as make it clean"},
            [](int samples) { return samples > 0 ? QJsonValue(samples) : "auto"; },
            [counts](const QJsonValue& value) { return saysAuto(value) ? 0 : wholeNumberFromJson(value, counts); }),
        OfLight::member(
            PART(rendering.cinematic.denoises),
            {.name = "denoise", .help = "cinematic: smooth the noise away", .row = cinematicRow("Denoise")}),
        OfLight::member(PART(rendering.cinematic.exposureStops), {.name = "exposure",
                                                                  .bounds = {-mostStops, mostStops},
                                                                  .unit = Unit::Stops,
                                                                  .help = "cinematic: each stop doubles the light",
                                                                  .row = cinematicRow("Exposure", {{-3, 3}})}),
        OfLight::member(PART(rendering.cinematic.tone), {.name = "tone",
                                                         .choices = {"filmic", "linear"},
                                                         .help = "cinematic: from light to colours: %1",
                                                         .row = tones}),
        OfLight::member(PART(rendering.cinematic.apertureDegrees),
                        {.name = "aperture",
                         .bounds = {0, widestApertureDegrees},
                         .unit = Unit::Degrees,
                         .help = "cinematic: the lens, seen from the plane in focus; a wider one blurs more",
                         .row = cinematicRow("Aperture", {{0, 10}})}),
        OfLight::member(
            PART(rendering.cinematic.focus),
            {.name = "focus",
             .valueName = "X,Y,Z",
             .help = "cinematic: a point in focus",
             .otherwise = "auto, what shows in the middle",
             .isInWorldAxes = true},
            [](const std::optional<glm::dvec3>& focus) { return focus ? QJsonValue(jsonOfVector(*focus)) : "auto"; },
            [](const QJsonValue& value) {
                return saysAuto(value) ? std::nullopt : std::optional(vectorFromJson(value, coordinates));
            })};
}

} // namespace

const Settings<Project>& lightSettings() {
    static const Settings<Project> all = joined<Project>(
        {{OfLight::member(PART(rendering.lighting.castsShadows),
                          {.name = "shadows",
                           .help = "composite, iso: the key light casts soft shadows",
                           .row = {.section = Section::Light, .title = "Shadows", .isShown = hasOptionalShadows}}),
          OfLight::member(PART(rendering.lighting.occludesSky),
                          {.name = "occlusion",
                           .help = "composite, iso: hollows get less light (ambient occlusion)",
                           .row = {.section = Section::Light, .title = "Occlusion", .isShown = hasOptionalShadows}})},
         rigSettings(),
         cinematicSettings()});
    return all;
}

} // namespace voxray
