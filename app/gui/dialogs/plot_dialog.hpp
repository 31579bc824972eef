#pragma once

#include "app/gui/document.hpp"
#include "app/project/measures/plot.hpp"

class QWidget;

namespace voxray {

/// Opens that plot beside the window, or raises it. It follows the selected measure.
void showPlot(Document& document, QWidget& window, PlotKind kind);

} // namespace voxray
