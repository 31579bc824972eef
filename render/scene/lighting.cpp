#include "render/scene/lighting.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace voxray {

std::span<const RigPreset> rigPresets() {
    static const RigPreset all[] = {{"studio", "Studio", {}},
                                    {"soft",
                                     "Soft",
                                     {.azimuthDegrees = -35,
                                      .elevationDegrees = 45,
                                      .widthDegrees = 60,
                                      .keyColour = {1, 1, 1},
                                      .keyPower = 0.95,
                                      .rimPower = 0,
                                      .skyColour = {1, 1, 1},
                                      .groundColour = {0.78, 0.77, 0.76},
                                      .skyPower = 0.33,
                                      .gloss = 0.25}},
                                    {"dramatic",
                                     "Dramatic",
                                     {.azimuthDegrees = -55,
                                      .elevationDegrees = 32,
                                      .widthDegrees = 16,
                                      .keyColour = {1, 0.95, 0.88},
                                      .keyPower = 1.3,
                                      .rimColour = {0.66, 0.82, 1},
                                      .rimPower = 1.8,
                                      .skyColour = {0.72, 0.84, 1},
                                      .groundColour = {0.4, 0.42, 0.5},
                                      .skyPower = 0.12,
                                      .gloss = 0.7}},
                                    {"sunlight",
                                     "Sunlight",
                                     {.azimuthDegrees = 42,
                                      .elevationDegrees = 40,
                                      .widthDegrees = 5,
                                      .keyColour = {1, 0.93, 0.82},
                                      .keyPower = 1.2,
                                      .rimPower = 0,
                                      .skyColour = {0.68, 0.83, 1},
                                      .groundColour = {0.62, 0.56, 0.5},
                                      .skyPower = 0.35,
                                      .gloss = 0.4}}};
    return all;
}

std::optional<int> presetOf(const LightRig& rig) {
    const auto found = std::ranges::find(rigPresets(), rig, &RigPreset::rig);
    return found == rigPresets().end() ? std::nullopt : std::optional(static_cast<int>(found - rigPresets().begin()));
}

glm::dmat3 worldFromRig(const Lighting& lighting, const Camera& camera) {
    return (lighting.isFixed ? Camera{} : camera).worldFromView();
}

glm::dmat3 worldFromKey(const Lighting& lighting, const Camera& camera) {
    return worldFromRig(lighting, camera) *
           rotationOf({-lighting.rig.elevationDegrees, lighting.rig.azimuthDegrees, 0});
}

Lighting litFrom(Lighting lighting, const Camera& camera, glm::dvec3 direction) {
    const glm::dvec3 seen = glm::transpose(worldFromRig(lighting, camera)) * direction;
    lighting.rig.azimuthDegrees = glm::degrees(std::atan2(seen.x, seen.z));
    lighting.rig.elevationDegrees = glm::degrees(std::atan2(seen.y, std::hypot(seen.x, seen.z)));
    return lighting;
}

Lighting withFixing(const Lighting& lighting, const Camera& camera, bool isFixed) {
    if (lighting.isFixed == isFixed) return lighting;
    Lighting changed = lighting;
    changed.isFixed = isFixed;
    return litFrom(changed, camera, worldFromKey(lighting, camera)[2]);
}

glm::dvec3 lightOf(glm::dvec3 colour) {
    return glm::convertSRGBToLinear(colour);
}

double luminanceOf(glm::dvec3 light) {
    return glm::dot(light, {0.2126, 0.7152, 0.0722});
}

} // namespace voxray
