#include "render/cinematic/path_settings.hpp"

#include "render/raycaster/ray_geometry.hpp"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>

namespace voxray {
namespace {

kernel::DistantLight distantLightOf(glm::dvec3 direction, double widthDegrees, glm::dvec3 colour, double power) {
    // A cap of that radiance gives the irradiance that a whole sky of radiance `power` would.
    const double angle = glm::radians(widthDegrees / 2), sine = std::sin(angle);
    return {tripleOf(direction), tripleOf(lightOf(colour) * power / (sine * sine)),
            static_cast<float>(1 - std::cos(angle))};
}

} // namespace

kernel::Lens lensOf(const CinematicSettings& cinematic, double focusDepth) {
    return {static_cast<float>(std::tan(glm::radians(cinematic.apertureDegrees / 2))),
            static_cast<float>(std::clamp(focusDepth, -1e7, 1e7))};
}

kernel::PathSettings pathSettingsOf(const RenderScene& scene) {
    const LightRig& rig = scene.lighting.rig;
    const CinematicSettings& cinematic = scene.cinematic;
    const RayGeometry geometry(scene);

    // Behind the subject, on the side that the key leaves dark.
    Lighting rim = scene.lighting;
    rim.rig.azimuthDegrees = 180 + 55 * std::tanh(3 * std::sin(glm::radians(rig.azimuthDegrees)));
    rim.rig.elevationDegrees = 20;
    const double rimWidthDegrees = 35;

    kernel::PathSettings settings{
        .lights = {distantLightOf(worldFromKey(scene.lighting, scene.camera)[2], rig.widthDegrees, rig.keyColour,
                                  rig.keyPower),
                   distantLightOf(worldFromKey(rim, scene.camera)[2], rimWidthDegrees, rig.rimColour, rig.rimPower)},
        .up = tripleOf(worldFromRig(scene.lighting, scene.camera)[1]),
        .sky = tripleOf(lightOf(rig.skyColour) * rig.skyPower),
        .ground = tripleOf(lightOf(rig.groundColour) * rig.skyPower),
        .gloss = static_cast<float>(rig.gloss),
        .stepsPerFeature = static_cast<float>(geometry.featureInWorld() / geometry.stepInWorld())};
    if (cinematic.focus && cinematic.apertureDegrees > 0) {
        const glm::dvec3 ahead = -scene.camera.worldFromView()[2];
        const double depth = glm::dot(*cinematic.focus - extentOf(scene).centre, ahead) / geometry.stepInWorld();
        settings.lens = lensOf(cinematic, depth);
    }
    return settings;
}

} // namespace voxray
