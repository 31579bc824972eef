#pragma once

#include <QOpenGLTexture>

#include <glm/vec2.hpp>

namespace voxray {

/// Makes room for one frame, which may be shown enlarged. An OpenGL context must be current.
inline void allocateForFrame(QOpenGLTexture& texture, glm::ivec2 size) {
    texture.destroy();
    texture.setFormat(QOpenGLTexture::RGBA8_UNorm);
    texture.setSize(size.x, size.y);
    texture.setMinMagFilters(QOpenGLTexture::Linear, QOpenGLTexture::Linear);
    texture.setWrapMode(QOpenGLTexture::ClampToEdge);
    texture.allocateStorage();
}

} // namespace voxray
