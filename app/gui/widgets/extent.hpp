#pragma once

#include <QWidget>

#include <glm/vec2.hpp>

namespace voxray {

/// In the screen's own pixels.
inline glm::ivec2 pixelSizeOf(const QWidget& widget) {
    const QSize pixels = widget.size() * widget.devicePixelRatioF();
    return {pixels.width(), pixels.height()};
}

inline double widthOverHeightOf(const QWidget& widget) {
    return static_cast<double>(widget.width()) / widget.height();
}

} // namespace voxray
