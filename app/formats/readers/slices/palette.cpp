#include "app/formats/readers/slices/palette.hpp"

#include <glm/common.hpp>

namespace voxray {
namespace {

int brightestPartOf(glm::ivec3 colour) {
    return std::max({colour.r, colour.g, colour.b});
}

bool isGreyEntry(glm::ivec3 colour) {
    return colour == glm::ivec3(colour.r);
}

/// From black to its last colour, with any gamma.
bool isRampOfOneHue(const Palette& palette) {
    constexpr int tolerance = 6;
    const glm::ivec3 end = palette.back();
    const auto hasItsHue = [&](glm::ivec3 colour) {
        return brightestPartOf(glm::abs(colour - end * brightestPartOf(colour) / brightestPartOf(end))) <= tolerance;
    };
    return (palette.size() > 2 || isGreyEntry(end)) && brightestPartOf(palette.front()) <= tolerance &&
           brightestPartOf(end) > tolerance && std::ranges::is_sorted(palette, {}, brightestPartOf) &&
           std::ranges::all_of(palette, hasItsHue);
}

/// Writers fill the rest of a short palette with one colour, or leave a grey ramp there.
std::size_t usedEntriesOf(const Palette& palette) {
    std::size_t count = palette.size();
    const auto isFiller = [&](std::size_t at) {
        return isGreyEntry(palette[at]) || (palette[at] == palette.back() && palette[at] == palette[at - 1]);
    };
    while (count > 1 && isFiller(count - 1)) --count;
    return count;
}

} // namespace

bool isCategorical(const Palette& palette) {
    constexpr int smallestJump = 48;
    const std::size_t used = usedEntriesOf(palette);
    std::size_t jumps = 0;
    for (std::size_t at = 1; at < used; ++at)
        jumps += brightestPartOf(glm::abs(palette[at] - palette[at - 1])) >= smallestJump ? 1 : 0;
    return jumps > 0 && 2 * jumps >= used && !isRampOfOneHue(palette);
}

void describeByPalette(const Palette& palette, ElementType type, ChannelDescription& channel) {
    if (palette.size() < 2) return;
    if (isRampOfOneHue(palette)) {
        channel.colour = glm::dvec3(palette.back()) / 255.0;
    } else if (isGreyEntry(palette.front()) && isRampOfOneHue({palette.rbegin(), palette.rend()})) {
        channel.isInverted = true;
    } else if (isInteger(type) && isCategorical(palette)) {
        const ValueRange indices{0, static_cast<double>(palette.size() - 1)};
        if (channel.displayRange ? channel.displayRange != indices : sizeInBytes(type) > 1 && palette.size() <= 256)
            return;
        LabelTable table;
        // Black is for entries that were never given a colour.
        for (std::size_t index = 1; index < palette.size(); ++index)
            if (palette[index] != glm::ivec3(0))
                table.emplace_hint(table.end(), index, LabelDescription{.colour = glm::dvec3(palette[index]) / 255.0});
        channel.labels = std::make_shared<const LabelTable>(std::move(table));
    }
}

void setChannelDescriptions(VolumeInfo& info, std::vector<ChannelDescription> channels) {
    if (std::ranges::all_of(channels,
                            [](const auto& one) { return one.colour.value_or(glm::dvec3(1)) == glm::dvec3(1); }))
        for (ChannelDescription& channel : channels) channel.colour.reset();
    const auto saysAnything = [](const ChannelDescription& one) {
        return !one.name.empty() || one.colour || one.displayRange || one.isInverted || one.labels;
    };
    info.semantics.channels.clear();
    if (info.isColour || std::ssize(channels) != info.channels || std::ranges::none_of(channels, saysAnything)) return;
    if (std::ranges::all_of(channels, [](const auto& one) { return one.labels != nullptr; }))
        info.semantics.content = Content::Labels;
    info.semantics.channels = std::move(channels);
}

} // namespace voxray
