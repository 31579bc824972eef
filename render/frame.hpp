#pragma once

#include "compute/device/device.hpp"

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

namespace voxray {

struct PixelRect {
    glm::ivec2 origin{0}; ///< from the top left
    glm::ivec2 size{0};
};

/// What the renderer draws: a rectangle of pixels without their background, top row first.
struct Frame {
    glm::ivec2 size{0};
    Array colours; ///< RGBA as four 16-bit fractions, premultiplied
    Array depths;  ///< floats: how far from the eye the visible material is centred, or infinity

    /// Keeps the storage if it is large enough, so the arrays may be longer than the pixels need.
    void resize(glm::ivec2 newSize);
    std::size_t pixelCount() const { return static_cast<std::size_t>(size.x) * size.y; }
};

/// Makes all of it transparent.
void clear(Frame& frame);

enum class Blend {
    Add,     ///< their light
    Over,    ///< the new frame covers the old
    ByDepth, ///< the nearer covers the other
    Through  ///< the new frame shows where the old hides it, the fainter the deeper
};

/// How a frame joins those before it.
struct Blending {
    Blend how = Blend::Add;
    float opacity = 1;
    bool isOutlined = false; ///< only its pixels that lie beside another colour count
    float radius = 1;        ///< of the scene, against which depths are great or small

    /// Whether a frame needs none of this when it is the first.
    bool isPlain() const { return opacity == 1 && !isOutlined; }
};

/// In pixels, of outlines and silhouettes. So far from its edges, a tile needs its neighbours.
int lineWidthFor(glm::ivec2 pictureSize);

/// The frames have one size.
void blendInto(const Device& device, Frame& frame, const Frame& added, const Blending& blending, int lineWidth);

/// Darkens what stands out by more than `jump` from what lies beside it. `scratch` is overwritten.
void drawSilhouettes(const Device& device, Frame& frame, Frame& scratch, float jump, int lineWidth);

/// Makes each square of `factor` pixels a side into one. Depths are lost.
void shrink(const Device& device, const Frame& large, int factor, Frame& small);

/// Lays the frame over a background, as 8-bit RGBA with straight alpha. `rgba` is replaced if it has another size.
void resolve(const Device& device, const Frame& frame, glm::vec4 background, Array& rgba);

/// The same, into the top left corner of an 8-bit RGBA image.
void resolve(const Device& device, const Frame& frame, glm::vec4 background, const cl::Memory& image);

} // namespace voxray
