#pragma once

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/layers/colour.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/layers/values.hpp"
#include "render/renderer.hpp"
#include "tests/compute/calculating.hpp"

#include <glm/geometric.hpp>

#include <cmath>

#define VERIFY_COLOUR(actual, expected, tolerance)                                                                     \
    do {                                                                                                               \
        const glm::dvec3 seen(actual), meant(expected);                                                                \
        for (int part = 0; part < 3; ++part) VERIFY_NEAR(seen[part], meant[part], tolerance);                          \
    } while (false)

namespace voxray {

using ValueAt = std::function<double(glm::dvec3 world)>;

/// A grid with these axes, whose centre is the world's origin.
inline VolumeInfo centredGrid(glm::ivec3 size, const glm::dmat3& axes = glm::dmat3(1)) {
    VolumeInfo info{.type = ElementType::Float32, .size = size, .worldFromVoxel = glm::dmat4(axes)};
    info.worldFromVoxel[3] = glm::dvec4(axes * (glm::dvec3(size - 1) / -2.0), 1);
    return info;
}

inline std::shared_ptr<const Field> sampled(const VolumeInfo& info, const ValueAt& valueAt) {
    return fieldOf(volumeOfWorld(info, [&](glm::dvec3 world) {
        const double stored = info.rescale.storedOf(valueAt(world));
        return isComplex(info.type) ? Complex(0, stored) : isInteger(info.type) ? std::round(stored) : stored;
    }));
}

inline constexpr glm::dvec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1}, white{1};

/// Unlit, in parallel rays from the front, at zoom 1.
inline Project projectOfLayers(const std::vector<Layer>& layers, Mode mode = Mode::Composite) {
    Project project = projectOf(layers);
    project.views.camera = framingWhole({.isOrthographic = true}, extentOf(project), 1);
    project.rendering = {.mode = mode, .isShaded = false};
    return project;
}

inline RenderScene sceneOfPane(const Project& project, Pane pane = Pane::Volume, double widthOverHeight = 1) {
    return Cleaner(testDevice()).applied(sceneOf(project, viewOf(project, pane, widthOverHeight)));
}

inline Project projectWith(const Layer& layer, Mode mode = Mode::Composite) {
    return projectOfLayers({layer}, mode);
}

/// The same at every value.
inline TransferFunction fog(glm::dvec3 colour, double opacity) {
    return TransferFunction({TransferPoint{0, colour, opacity}});
}

inline Layer foggyBox(glm::ivec3 size, double edge, glm::dvec3 colour, double opacity, glm::dvec3 centre = {}) {
    return {.payload = valuesOf(sampled(centredGrid(size, glm::dmat3(edge)), [](glm::dvec3) { return 1; })),
            .placement = {.shift = centre},
            .appearance = {.transfer = fog(colour, opacity)}};
}

/// Opaque where the values are over a half.
inline Layer solidOf(const std::shared_ptr<const Field>& field, glm::dvec3 colour) {
    return {.payload = valuesOf(field),
            .appearance = {.transfer = TransferFunction({{0.49, colour, 0}, {0.5, colour, 1}}),
                           .isoValue = 0.5,
                           .greyRange = {{0, 1}},
                           .tint = colour}};
}

inline std::shared_ptr<const Field> ballAt(glm::dvec3 centre, double radius, ElementType type = ElementType::Float32) {
    VolumeInfo grid = centredGrid(glm::ivec3(32));
    grid.type = type;
    return sampled(grid, [=](glm::dvec3 point) { return glm::distance(point, centre) < radius ? 1 : 0; });
}

/// A frame on the host.
struct Picture {
    glm::ivec2 size;
    std::vector<glm::dvec4> colours; ///< premultiplied
    std::vector<float> depths;

    glm::dvec4 at(int x, int y) const { return colours.at(static_cast<std::size_t>(y) * size.x + x); }
    double depthAt(int x, int y) const { return depths.at(static_cast<std::size_t>(y) * size.x + x); }
    glm::dvec4 middle() const { return at(size.x / 2, size.y / 2); }

    /// From the middle, in half heights, with y up.
    glm::dvec2 placeOf(int x, int y) const {
        return glm::dvec2(2 * x + 1 - size.x, size.y - 2 * y - 1) / static_cast<double>(size.y);
    }
};

inline Picture pictureOf(const Frame& frame) {
    const std::span<const std::uint16_t> parts = frame.colours.read<std::uint16_t>();
    const std::span<const float> depths = frame.depths.read<float>();
    Picture picture{frame.size, {}, {depths.begin(), depths.end()}};
    for (std::size_t first = 0; first < parts.size(); first += 4)
        picture.colours.push_back(glm::dvec4(parts[first], parts[first + 1], parts[first + 2], parts[first + 3]) /
                                  65535.0);
    return picture;
}

/// The place about which its red is balanced.
inline glm::dvec2 centroidOf(const Picture& picture) {
    glm::dvec3 sum(0);
    for (int y = 0; y < picture.size.y; ++y)
        for (int x = 0; x < picture.size.x; ++x) sum += glm::dvec3(picture.placeOf(x, y), 1) * picture.at(x, y).r;
    return glm::dvec2(sum) / sum.z;
}

inline Picture drawn(Renderer& renderer, const RenderScene& scene, glm::ivec2 size,
                     std::optional<PixelRect> region = {}) {
    Frame frame;
    renderer.draw(scene, size, region.value_or(PixelRect{.size = size}), frame);
    return pictureOf(frame);
}

inline Picture drawn(const RenderScene& scene, glm::ivec2 size, const RenderOptions& options = {}) {
    Renderer renderer(testDevice(), options);
    return drawn(renderer, scene, size);
}

inline Picture drawn(Renderer& renderer, const Project& project, glm::ivec2 size,
                     std::optional<PixelRect> region = {}) {
    return drawn(renderer, sceneOfPane(project), size, region);
}

inline Picture drawn(const Project& project, glm::ivec2 size, const RenderOptions& options = {}) {
    return drawn(sceneOfPane(project), size, options);
}

/// The colour of the ray through a point. The 3D view's camera is aimed there.
inline glm::dvec4 seenAt(Project project, glm::dvec3 point) {
    static Renderer renderer(testDevice());
    project.views.camera.target = point;
    return drawn(renderer, project, {1, 1}).middle();
}

inline std::vector<Keyframe> keyframesOf(const std::vector<Project>& states) {
    std::vector<Keyframe> keyframes;
    for (const Project& state : states) addKeyframe(keyframes, state);
    return keyframes;
}

/// Peak signal to noise ratio over the pixels that either picture covers. Not a number if they cover fewer than 100.
inline double decibelsBetween(const Picture& one, const Picture& other) {
    double squares = 0, covered = 0;
    for (std::size_t pixel = 0; pixel < one.colours.size(); ++pixel) {
        if (one.colours[pixel].a == 0 && other.colours.at(pixel).a == 0) continue;
        const glm::dvec4 difference = one.colours[pixel] - other.colours[pixel];
        squares += glm::dot(difference, difference) / 4;
        ++covered;
    }
    return covered < 100 ? std::nan("") : -10 * std::log10(squares / covered);
}

} // namespace voxray

#define VERIFY_ALIKE(one, other, leastDecibels)                                                                        \
    do {                                                                                                               \
        const double decibels = voxray::decibelsBetween(one, other);                                                   \
        QVERIFY2(decibels >= (leastDecibels), qPrintable(QString("they agree to %1 dB").arg(decibels)));               \
    } while (false)
