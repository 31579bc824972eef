#pragma once

#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"

class QMainWindow;

namespace voxray {

/// Opens the object table below the views, for the selected label map or else the last. It follows the document while
/// it is open. There is only one.
void showObjectTable(Document& document, RenderThread& thread, QMainWindow& window);

} // namespace voxray
