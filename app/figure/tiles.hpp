#pragma once

#include "app/figure/layer_groups.hpp"
#include "app/project/views.hpp"

namespace voxray {

inline constexpr std::size_t maxTiles = 65;

/// One view of a layout: a pane, and how it differs there from the project's own.
struct Tile {
    Pane pane = Pane::Volume;
    QRect rect;
    QRect visible = rect; ///< less than that where a picture is trimmed
    double unit = 0;      ///< as `Canvas` has it; 0 for one that suits `rect`
    /// None for all visible layers, or one, or the two that share its picture.
    std::vector<LayerGroup> groups;

    std::optional<glm::dvec3> slicePoint; ///< in a mosaic's slice
    glm::dvec3 offset{0};                 ///< of its middle from the slices' centre
    double scale = 1;                     ///< of what its height covers

    // What all tiles have in common is painted on only one.
    bool isFirst = true;
    bool isFirstOfPane = true;
    bool isLastOfPane = true;
    bool hasName = true;       ///< of its group
    bool hasPosition = true;   ///< of its slice
    bool hasColourBar = false; ///< in its corner, in place of a legend

    bool operator==(const Tile&) const = default;
};

/// The views of a project's layout, each in its place in a picture.
struct Arrangement {
    std::vector<Tile> tiles;
    /// The tiles are cut to what they show, and leave some of the background bare. Else they fill the picture.
    bool isFigure = false;
    QRect legend;    ///< for the colour bars; empty if there are none, or a tile has the only one
    double unit = 1; ///< of the legend
    int gap = 0;     ///< between tiles
    QString problem; ///< why the layers are not split as the project asks
};

/// `paneGap` parts tiles that fill the picture.
Arrangement arrangementOf(const Project& project, QSize size, int paneGap = 0);

/// The project as that tile has it, without keyframes, so that all that takes a project and a pane holds for the tile.
Project seenIn(const Project& project, const Tile& tile);

/// One, or two that share the tile's picture.
std::vector<View> viewsOf(const Project& project, const Tile& tile);

} // namespace voxray
