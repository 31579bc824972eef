#pragma once

#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"

class QWidget;

namespace voxray {

/// A table that follows the document while it is open. There is only one.
void showStatistics(const Document& document, RenderThread& thread, QWidget& window);

} // namespace voxray
