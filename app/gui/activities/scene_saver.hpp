#pragma once

#include "app/gui/document.hpp"

class QWidget;

namespace voxray {

// `then` runs once the scene is safe, or given up.

/// To its own file, or else where the user says.
void saveDocument(Document& document, QWidget& window, const std::function<void()>& then = {});
void saveDocumentAs(Document& document, QWidget& window, const std::function<void()>& then = {});

/// Asks what is to become of unsaved work, if there is any.
void settleUnsavedWork(Document& document, QWidget& window, const std::function<void()>& then);

} // namespace voxray
