#pragma once

#include "app/figure/tiles.hpp"

#include <QImage>

namespace voxray {

/// Takes from a figure the rows and columns in which no tile shows anything, and moves the tiles with their pixels. The
/// colour bars then stand beside them. Overlays come afterwards.
void trimToContent(QImage& figure, Arrangement& arrangement, const Project& project);

} // namespace voxray
