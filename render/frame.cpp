#include "render/frame.hpp"

#include "render/scratch.hpp"

namespace voxray {
namespace {

WorkSize eachPixelOf(const Frame& frame) {
    return {{static_cast<std::size_t>(frame.size.x), static_cast<std::size_t>(frame.size.y), 1}, {64, 4, 1}};
}

} // namespace

void Frame::resize(glm::ivec2 newSize) {
    size = newSize;
    growTo(colours, ElementType::UInt16, 4 * pixelCount());
    growTo(depths, ElementType::Float32, pixelCount());
}

void clear(Frame& frame) {
    std::ranges::fill(frame.colours.edit<std::uint16_t>().span(), 0);
    std::ranges::fill(frame.depths.edit<float>().span(), std::numeric_limits<float>::infinity());
}

int lineWidthFor(glm::ivec2 pictureSize) {
    return std::max((pictureSize.y + 250) / 550, 1);
}

void blendInto(const Device& device, Frame& frame, const Frame& added, const Blending& blending, int lineWidth) {
    device.launch({"render/frames.cl", "blendFrames"}, eachPixelOf(frame),
                  {frame.size, static_cast<int>(blending.how), blending.opacity, blending.isOutlined ? lineWidth : 0,
                   blending.radius, added.colours, added.depths, updates(frame.colours), updates(frame.depths)});
}

void drawSilhouettes(const Device& device, Frame& frame, Frame& scratch, float jump, int lineWidth) {
    scratch.resize(frame.size);
    device.launch({"render/frames.cl", "drawSilhouettes"}, eachPixelOf(frame),
                  {frame.size, lineWidth, jump, frame.colours, frame.depths, overwrites(scratch.colours)});
    std::swap(frame.colours, scratch.colours);
}

void shrink(const Device& device, const Frame& large, int factor, Frame& small) {
    small.resize(large.size / factor);
    device.launch({"render/frames.cl", "shrinkFrame"}, eachPixelOf(small),
                  {small.size, factor, large.colours, overwrites(small.colours)});
}

void resolve(const Device& device, const Frame& frame, glm::vec4 background, Array& rgba) {
    const Shape shape{4, static_cast<std::size_t>(frame.size.x), static_cast<std::size_t>(frame.size.y)};
    if (rgba.shape() != shape) rgba = Array(ElementType::UInt8, shape);
    device.launch({"render/resolve.cl", "resolveToBuffer"}, {{frame.pixelCount(), 1, 1}, {256, 1, 1}},
                  {static_cast<int>(frame.pixelCount()), background, frame.colours, overwrites(rgba)});
}

void resolve(const Device& device, const Frame& frame, glm::vec4 background, const cl::Memory& image) {
    const WorkExtent pixels{static_cast<std::size_t>(frame.size.x), static_cast<std::size_t>(frame.size.y), 1};
    device.launch({"render/resolve.cl", "resolveToImage"}, {pixels, {16, 16, 1}},
                  {frame.size, background, frame.colours, image});
}

} // namespace voxray
