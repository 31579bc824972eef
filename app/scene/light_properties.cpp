#include "app/scene/declare.hpp"

#include "app/options/setting.hpp"

namespace voxray {
namespace {

Property<Scene> rigProperty() {
    QStringList names;
    for (const RigPreset& preset : rigPresets()) names.append(QString::fromUtf8(preset.name));
    return {"lighting", "NAME", names.join(", ") + "; it sets all down to --gloss; default " + names.front(),
            [=](const Scene& scene) {
                const std::optional<int> index = presetOf(scene.lighting.rig);
                return index ? QJsonValue(names[*index]) : QJsonValue();
            },
            [=](Scene& scene, const QJsonValue& value) {
                if (!value.isNull()) scene.lighting.rig = rigPresets()[choiceFrom(value.toString(), names)].rig;
            }};
}

template <class Member> Property<Scene> colourProperty(const QString& name, const QString& help, Member member) {
    return Declare<Scene>::any(name, "COLOUR", help, member, jsonOfVector<glm::dvec3>,
                               [](const QJsonValue& value) { return glm::dvec3(colourFromJson(value)); });
}

bool saysAuto(const QJsonValue& value) {
    return value.isNull() || value.toString().compare("auto", Qt::CaseInsensitive) == 0;
}

int samplesFromJson(const QJsonValue& value) {
    return saysAuto(value) ? 0 : wholeNumberFromJson(value, {1, maxSamples});
}

std::optional<glm::dvec3> focusFromJson(const QJsonValue& value) {
    return saysAuto(value) ? std::nullopt : std::optional(vectorFromJson(value, coordinates));
}

} // namespace

const std::vector<Property<Scene>>& lightProperties() {
    using As = Declare<Scene>;
    static const std::vector<Property<Scene>> all = {
        As::toggle("shadows", "composite, iso: the key light casts soft shadows", PART(lighting.castsShadows)),
        As::toggle("occlusion", "composite, iso: hollows get less light (ambient occlusion)",
                   PART(lighting.occludesSky)),

        rigProperty(),
        As::number("light-azimuth", "DEG", {-360, 360}, "the key light, to the right of the eye",
                   PART(lighting.rig.azimuthDegrees)),
        As::number("light-elevation", "DEG", {-90, 90}, "and above it", PART(lighting.rig.elevationDegrees)),
        As::number("light-width", "DEG", {narrowestKeyDegrees, widestKeyDegrees}, "a wider one casts softer shadows",
                   PART(lighting.rig.widthDegrees)),
        As::number("light-power", "P", {0, mostPower}, "at 1, white matter that faces it is white",
                   PART(lighting.rig.keyPower)),
        colourProperty("light-colour", "cinematic: its colour", PART(lighting.rig.keyColour)),
        As::number("rim-power", "P", {0, mostPower}, "cinematic: of a second light, behind the volume",
                   PART(lighting.rig.rimPower)),
        colourProperty("rim-colour", "cinematic: its colour", PART(lighting.rig.rimColour)),
        As::number("sky-power", "P", {0, mostPower}, "of the light from all around", PART(lighting.rig.skyPower)),
        colourProperty("sky-colour", "cinematic: its colour from above", PART(lighting.rig.skyColour)),
        colourProperty("ground-colour", "cinematic: and from below", PART(lighting.rig.groundColour)),
        As::number("gloss", "G", {0, 1}, "cinematic: how much surfaces shine", PART(lighting.rig.gloss)),
        As::toggle("light-fixed", "the lights stand as for the anterior view, and do not follow the eye",
                   PART(lighting.isFixed)),

        As::any(
            "samples", "N",
            QString("cinematic: paths a pixel, 1 to %1; default auto: as many as make it clean").arg(maxSamples),
            PART(photography.samples), [](int samples) { return samples > 0 ? QJsonValue(samples) : "auto"; },
            samplesFromJson),
        As::toggle("denoise", "cinematic: smooth the noise away", PART(photography.denoises)),
        As::number("exposure", "STOPS", {-mostStops, mostStops}, "cinematic: each stop doubles the light",
                   PART(photography.exposureStops)),
        As::choice("tone", {"filmic", "linear"}, "cinematic: from light to colours: %1; default filmic",
                   PART(photography.tone)),
        As::number("aperture", "DEG", {0, widestApertureDegrees},
                   "cinematic: the lens, seen from the plane in focus; a wider one blurs more",
                   PART(photography.apertureDegrees)),
        As::any(
            "focus", "X,Y,Z", "cinematic: a point in focus; default auto: what shows in the middle",
            PART(photography.focus),
            [](const std::optional<glm::dvec3>& focus) { return focus ? QJsonValue(jsonOfVector(*focus)) : "auto"; },
            focusFromJson)};
    return all;
}

} // namespace voxray
