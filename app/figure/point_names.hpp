#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

/// Beside the points of geometry layers that the pane shows. The nearer of two that would overlap is written.
void paintPointNames(const Canvas& canvas, const Project& project, Pane pane);

} // namespace voxray
