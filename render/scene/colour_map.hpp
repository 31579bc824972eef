#pragma once

#include <glm/vec3.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace voxray {

/// Colours at evenly spaced fractions, linear between them.
struct ColourMap {
    std::string_view name;
    std::vector<std::uint32_t> knots; ///< 0xRRGGBB
    bool isOneTail = false;           ///< of a signed map, whose other has red and blue exchanged

    glm::dvec3 at(double fraction) const;
};

/// Grey comes first.
const std::vector<ColourMap>& colourMaps();
/// Of one that exists.
int indexOfColourMap(std::string_view name);
inline constexpr int invertedGreys = 1, hotColours = 7, coldHotColours = 9;

glm::dvec3 colourOfHex(std::uint32_t rgb);

/// One of an endless series of bright colours, in which neighbours differ most.
glm::dvec3 distinctColour(std::size_t index);

} // namespace voxray
