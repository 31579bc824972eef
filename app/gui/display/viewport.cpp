#include "app/gui/display/viewport.hpp"

#include "app/gui/display/frame_texture.hpp"
#include "app/gui/widgets/extent.hpp"

#include <QMatrix4x4>
#include <QOpenGLFunctions>

namespace voxray {

Viewport::Viewport(RenderThread& thread, int view, bool drawsDrafts) : pacer_(thread, view, drawsDrafts) {
    connect(&pacer_, &FramePacer::drawn, this, &Viewport::take);
    // The last good picture would be taken for the current scene's.
    connect(&pacer_, &FramePacer::failed, this, &Viewport::blank);
    connect(this, &QOpenGLWidget::frameSwapped, this, [this] {
        if (std::exchange(wasNewFramePainted_, false)) emit frameShown(report_);
    });
}

Viewport::~Viewport() {
    makeCurrent();
    copiedTexture_.destroy();
    blitter_.destroy();
    doneCurrent();
}

void Viewport::initializeGL() {
    blitter_.create();
}

void Viewport::take(const DrawnFrame& frame) {
    if (!frame.report.isShared) upload(frame);
    texture_ = frame.report.isShared ? frame.texture : copiedTexture_.textureId();
    report_ = frame.report;
    isFrameNew_ = true;
    update();
}

void Viewport::upload(const DrawnFrame& frame) {
    makeCurrent();
    const glm::ivec2 size = frame.report.size;
    if (!copiedTexture_.isStorageAllocated() || size != glm::ivec2(copiedTexture_.width(), copiedTexture_.height()))
        allocateForFrame(copiedTexture_, size);
    copiedTexture_.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8, frame.pixels.data());
    doneCurrent();
}

void Viewport::blank() {
    texture_ = 0;
    update();
}

void Viewport::paintGL() {
    // Here, since moving to a screen of another density changes it too.
    const glm::ivec2 pixels = pixelSizeOf(*this);
    pacer_.setFullSize(pixels);

    QOpenGLFunctions& gl = *context()->functions();
    gl.glViewport(0, 0, pixels.x, pixels.y); // Qt rounds its buffer's size, but cuts its viewport's short
    gl.glClearColor(0, 0, 0, 1);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    if (texture_ == 0) return;

    // During a resize, the frame at hand keeps its shape.
    const glm::vec2 stretch = glm::vec2(report_.fullSize) / glm::vec2(pixels);
    QMatrix4x4 placement;
    placement.scale(stretch.x / stretch.y, 1);
    blitter_.bind();
    blitter_.blit(texture_, placement, QOpenGLTextureBlitter::OriginTopLeft);
    blitter_.release();
    if (report_.isShared) gl.glFinish(); // OpenCL may take this texture once the next frame is here
    wasNewFramePainted_ |= std::exchange(isFrameNew_, false);
}

} // namespace voxray
