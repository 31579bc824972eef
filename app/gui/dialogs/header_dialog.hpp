#pragma once

#include "app/gui/document.hpp"

class QWidget;

namespace voxray {

/// Opens the header of the selected layer's file beside the window, or raises it.
void showHeader(const Document& document, QWidget& window);

} // namespace voxray
