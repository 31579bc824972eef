#pragma once

#include "tests/render/support.hpp"

#include <glm/gtc/color_space.hpp>
#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>

// Scenes for the tests of light.
namespace voxray {

inline LightRig keyAlone(double azimuthDegrees, double elevationDegrees, double widthDegrees, double power = 1) {
    return {azimuthDegrees, elevationDegrees, widthDegrees, white, power, white, 0, white, white, 0, 0};
}

inline LightRig skyAlone(double power) {
    return {0, 0, 30, white, 0, white, 0, white, white, power, 0};
}

/// Solid wherever the distance to a surface is negative.
inline Layer bodyOf(glm::ivec3 size, glm::dvec3 colour, const ValueAt& distanceAt) {
    return solidOf(
        sampled(centredGrid(size), [&](glm::dvec3 point) { return std::clamp(0.5 - distanceAt(point) / 4, 0.0, 1.0); }),
        colour);
}

inline constexpr double wallAt = 12, ballRadius = 5;
inline constexpr glm::dvec3 ballCentre{-9, -10, 8};

/// A ball before a wall, as the anterior view has it.
inline Layer ballAndWall(glm::dvec3 colour) {
    return bodyOf({80, 44, 80}, colour, [](glm::dvec3 point) {
        return std::min(wallAt - point.y, glm::distance(point, ballCentre) - ballRadius);
    });
}

inline Project litProject(const std::vector<Layer>& layers, Mode mode, const LightRig& rig) {
    Project project = projectOfLayers(layers, mode);
    project.rendering.isShaded = true;
    project.rendering.lighting.rig = rig;
    return project;
}

/// With nothing between the paths and the picture.
inline Project tracedProject(const std::vector<Layer>& layers, const LightRig& rig, int samples) {
    Project project = litProject(layers, Mode::Cinematic, rig);
    project.rendering.cinematic = {.samples = samples, .denoises = false, .tone = Tone::Linear};
    return project;
}

/// Aims the camera so that the picture reaches `halfHeight` up from the point.
inline Project closeUp(Project project, glm::dvec3 point, double halfHeight) {
    project.views.camera.target = point;
    project.views.camera.distance *= halfHeight / project.views.camera.halfHeightAtTarget();
    return project;
}

/// The mean light that comes from the medium in a picture with linear tones, and its mean opacity.
inline glm::dvec4 meanLightOf(const Picture& picture) {
    glm::dvec4 total(0);
    for (const glm::dvec4& colour : picture.colours)
        if (colour.a > 0) total += glm::dvec4(glm::convertSRGBToLinear(glm::dvec3(colour) / colour.a), 1) * colour.a;
    return {glm::dvec3(total) / total.a, total.a / static_cast<double>(picture.colours.size())};
}

struct Shadow {
    glm::dvec3 centre{0};
    double area = 0;
    double softShare = 0; ///< of that area, the pixels that are neither lit nor dark
};

/// What `ballAndWall` shows on its wall. Pixels count by how far they are from lit towards the darkest.
inline Shadow shadowOnWall(const Project& project, const std::function<double(glm::dvec4)>& brightnessOfPixel) {
    const int side = 120;
    const double halfHeight = 36, pixelArea = std::pow(2 * halfHeight / side, 2);
    const Picture picture = drawn(closeUp(project, {0, 0, 0}, halfHeight), {side, side});
    std::vector<std::pair<glm::dvec3, double>> wall;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const glm::dvec2 place = picture.placeOf(x, y) * halfHeight;
            if (glm::distance(place, {ballCentre.x, ballCentre.z}) > ballRadius + 2)
                wall.emplace_back(glm::dvec3(place.x, wallAt, place.y), brightnessOfPixel(picture.at(x, y)));
        }
    }
    std::ranges::sort(wall, {}, &std::pair<glm::dvec3, double>::second);
    const double darkest = wall.front().second, lit = wall[wall.size() / 2].second;
    Shadow shadow;
    for (const auto& [point, brightness] : wall) {
        const double darkness = (lit - brightness) / std::max(lit - darkest, 0.1);
        if (darkness < 0.15) continue;
        shadow.centre += point * darkness * pixelArea;
        shadow.area += darkness * pixelArea;
        shadow.softShare += darkness < 0.85 ? pixelArea : 0;
    }
    if (shadow.area == 0) return {};
    return {shadow.centre / shadow.area, shadow.area, shadow.softShare / shadow.area};
}

/// The direction of a light that the anterior eye, which looks along +y, has at these angles.
inline glm::dvec3 directionAt(double azimuthDegrees, double elevationDegrees) {
    const double azimuth = glm::radians(azimuthDegrees), elevation = glm::radians(elevationDegrees);
    return {std::sin(azimuth) * std::cos(elevation), -std::cos(azimuth) * std::cos(elevation), std::sin(elevation)};
}

inline glm::dvec3 centreOfBallsShadow(glm::dvec3 toLight) {
    return ballCentre + toLight * (wallAt - ballCentre.y) / toLight.y;
}

inline double areaOfBallsShadow(glm::dvec3 toLight) {
    return glm::pi<double>() * ballRadius * ballRadius / -toLight.y;
}

} // namespace voxray
