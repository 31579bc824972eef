#include "render/scene/colour_map.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace voxray {

glm::dvec3 colourOfHex(std::uint32_t rgb) {
    return glm::dvec3(rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff) / 255.0;
}

glm::dvec3 ColourMap::at(double fraction) const {
    const double place = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(knots.size() - 1);
    const std::size_t knot = std::min(static_cast<std::size_t>(place), knots.size() - 2);
    return glm::mix(colourOfHex(knots[knot]), colourOfHex(knots[knot + 1]), place - static_cast<double>(knot));
}

// Viridis, magma and inferno (Smith, van der Walt and Firing) and cividis (Nuñez, Anderton and Renslow) are in the
// public domain. These are 17 evenly spaced colours of each.
const std::vector<ColourMap>& colourMaps() {
    static const std::vector<ColourMap> all = {
        {"grey", {0x000000, 0xffffff}},
        {"inverted", {0xffffff, 0x000000}},
        {"viridis",
         {0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c, 0x1f9f88, 0x27ad81,
          0x3dbc74, 0x5cc863, 0x81d34d, 0xaadc32, 0xd5e21a, 0xfde725}},
        {"magma",
         {0x000004, 0x0a0822, 0x1d1147, 0x36106b, 0x51127c, 0x6a1c81, 0x832681, 0x9c2e7f, 0xb73779, 0xcf4070, 0xe55064,
          0xf4695c, 0xfb8761, 0xfea571, 0xfec287, 0xfde0a1, 0xfcfdbf}},
        {"inferno",
         {0x000004, 0x0b0724, 0x210c4a, 0x3d0965, 0x57106e, 0x71196e, 0x8a226a, 0xa32c61, 0xbc3754, 0xd04545, 0xe35933,
          0xf1711f, 0xf98c0a, 0xfcaa0f, 0xf9c932, 0xf2e865, 0xfcffa4}},
        {"cividis",
         {0x00224e, 0x002e6a, 0x1a386f, 0x32436d, 0x434e6c, 0x535a6d, 0x61656f, 0x6f7073, 0x7d7c78, 0x8b8778, 0x9a9376,
          0xaaa073, 0xbbad6d, 0xccba64, 0xddc858, 0xefd748, 0xfee838}},
        {"blue-red", {0x2c50a8, 0x8fa3d4, 0xf0f0f0, 0xdb917f, 0xa8232a}},
        {"hot", {0x000000, 0x550000, 0xaa0000, 0xff0000, 0xff5500, 0xffaa00, 0xffff00, 0xffff80, 0xffffff}, true},
        {"cool", {0x000000, 0x000055, 0x0000aa, 0x0000ff, 0x0055ff, 0x00aaff, 0x00ffff, 0x80ffff, 0xffffff}},
        {"cold-hot", {0x90ffff, 0x00c8ff, 0x0a78ff, 0x1428d2, 0x000000, 0xd21410, 0xff5a00, 0xffb400, 0xffff60}},
        {"purple-green", {0x5e2482, 0xa98bc4, 0xf0f0f0, 0x7fbf7b, 0x16692f}},
        {"red-yellow", {0xff0000, 0xffff00}, true},
        {"blue-cyan", {0x0028ff, 0x00ffff}}};
    return all;
}

int indexOfColourMap(std::string_view name) {
    return static_cast<int>(std::ranges::find(colourMaps(), name, &ColourMap::name) - colourMaps().begin());
}

glm::dvec3 distinctColour(std::size_t index) {
    const double goldenTurn = 0.381966, hue = goldenTurn * static_cast<double>(index);
    const glm::dvec3 pure =
        glm::clamp(glm::abs(glm::fract(hue + glm::dvec3(3, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
    const glm::dvec3 colour =
        glm::mix(glm::dvec3(1), pure, index % 3 == 1 ? 0.55 : 0.78) * (index % 2 == 0 ? 0.98 : 0.86);
    return glm::round(colour * 255.0) / 255.0; // as a scene file keeps it
}

} // namespace voxray
