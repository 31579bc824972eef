#include "render/frame.hpp"

#include "render/scratch.hpp"

namespace voxray {

void Frame::resize(glm::ivec2 newSize) {
    size = newSize;
    growTo(colours, ElementType::UInt16, 4 * pixelCount());
    growTo(depths, ElementType::Float32, pixelCount());
}

void clear(Frame& frame) {
    std::ranges::fill(frame.colours.edit<std::uint16_t>().span(), 0);
    std::ranges::fill(frame.depths.edit<float>().span(), std::numeric_limits<float>::infinity());
}

void blendInto(const Device& device, Frame& frame, const Frame& added, Blend how) {
    device.launch({"render/frames.cl", "blendFrames"}, {{frame.pixelCount(), 1, 1}, {256, 1, 1}},
                  {static_cast<int>(frame.pixelCount()), static_cast<int>(how), added.colours, added.depths,
                   updates(frame.colours), updates(frame.depths)});
}

void shrink(const Device& device, const Frame& large, int factor, Frame& small) {
    small.resize(large.size / factor);
    const WorkExtent pixels{static_cast<std::size_t>(small.size.x), static_cast<std::size_t>(small.size.y), 1};
    device.launch({"render/frames.cl", "shrinkFrame"}, {pixels, {16, 16, 1}},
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
