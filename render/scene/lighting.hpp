#pragma once

#include "render/scene/camera.hpp"

#include <optional>
#include <span>
#include <string_view>

namespace voxray {

/// Lights around a scene: a round key light, a rim light that faces it from behind, and a sky. Colours are sRGB. A
/// power of 1 makes a white diffuse surface that faces the light just white, before the tone curve.
struct LightRig {
    double azimuthDegrees = -33;  ///< the key, to the right of the eye
    double elevationDegrees = 35; ///< and above it
    double widthDegrees = 24;
    glm::dvec3 keyColour{1, 0.97, 0.93};
    double keyPower = 1;
    glm::dvec3 rimColour{0.85, 0.92, 1};
    double rimPower = 1.2;
    glm::dvec3 skyColour{0.9, 0.95, 1};
    glm::dvec3 groundColour{0.55, 0.52, 0.5};
    double skyPower = 0.14;
    double gloss = 0.5; ///< of surfaces, from 0 to 1

    bool operator==(const LightRig&) const = default;
};

inline constexpr double narrowestKeyDegrees = 1, widestKeyDegrees = 120, mostPower = 100;

struct RigPreset {
    std::string_view name;
    std::string_view title;
    LightRig rig;
};

/// The first is the default.
std::span<const RigPreset> rigPresets();

/// The index of the preset that has this very rig.
std::optional<int> presetOf(const LightRig& rig);

struct Lighting {
    LightRig rig;
    bool isFixed = false; ///< the rig stands as for the anterior view, instead of moving with the camera
    // The cinematic mode always has these two.
    bool castsShadows = false;
    bool occludesSky = false;

    bool operator==(const Lighting&) const = default;
};

/// The rig's +y is up, and its +z leads to the eye that it is set up for.
glm::dmat3 worldFromRig(const Lighting& lighting, const Camera& camera);

/// The z axis leads to the key light.
glm::dmat3 worldFromKey(const Lighting& lighting, const Camera& camera);

/// With the key light in that direction of world space.
Lighting litFrom(Lighting lighting, const Camera& camera, glm::dvec3 direction);

/// Fixed or not, with the key light where it is.
Lighting withFixing(const Lighting& lighting, const Camera& camera, bool isFixed);

/// Linear light, from sRGB.
glm::dvec3 lightOf(glm::dvec3 colour);
double luminanceOf(glm::dvec3 light);

enum class Tone { Filmic, Linear };

inline constexpr int maxSamples = 65536;
inline constexpr double mostStops = 10, widestApertureDegrees = 30;

/// The cinematic mode's sampling, tone mapping and lens.
struct CinematicSettings {
    int samples = 0; ///< paths a pixel; at 0, as many as make the picture clean
    bool denoises = true;
    double exposureStops = 0;
    Tone tone = Tone::Filmic;
    double apertureDegrees = 0;      ///< the angle that the lens fills, seen from the plane in focus
    std::optional<glm::dvec3> focus; ///< a point of that plane; else it lies in what is seen

    bool operator==(const CinematicSettings&) const = default;
};

} // namespace voxray
