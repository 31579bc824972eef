#pragma once

#include "app/gui/document.hpp"

class QWidget;

namespace voxray {

class RenderThread;

// All act on the selected layer, and none blocks.

/// Our presets and the user's, each with a picture of the layer in it.
void showPresetGallery(Document& document, RenderThread& thread, QWidget& window);

void askToSavePreset(Document& document, QWidget& window);
void askToImportTransfer(Document& document, QWidget& window);
void importTransfer(Document& document, const QString& path);

} // namespace voxray
