#pragma once

#include "app/gui/document.hpp"
#include "app/project/measures/plot.hpp"

class QMainWindow;

namespace voxray {

/// Opens that plot below the views, in the place of any other. It follows the selected measure.
void showPlot(Document& document, QMainWindow& window, PlotKind kind);

} // namespace voxray
