#include "app/gui/display/viewport.hpp"

#include "app/gui/display/frame_texture.hpp"
#include "app/gui/widgets/extent.hpp"

#include <QMatrix4x4>
#include <QOpenGLFunctions>

namespace voxray {

Viewport::Viewport(RenderThread& thread, int view, bool drawsDrafts)
    : thread_(thread), view_(view), drawsDrafts_(drawsDrafts), first_{{thread, view, drawsDrafts}} {
    follow(first_);
    connect(&first_.pacer, &FramePacer::drawn, this, [this] { isFrameNew_ = true; });
    connect(this, &QOpenGLWidget::frameSwapped, this, [this] {
        if (std::exchange(wasNewFramePainted_, false)) emit frameShown(first_.report);
    });
}

Viewport::~Viewport() {
    makeCurrent();
    second_.reset();
    first_.copiedTexture.destroy();
    blitter_.destroy();
    doneCurrent();
}

bool Viewport::anyPacer(const std::function<bool(const FramePacer&)>& test) const {
    return test(first_.pacer) || (second_ && test(second_->pacer));
}

void Viewport::redraw() {
    first_.pacer.redraw();
    if (second_) second_->pacer.redraw();
}

void Viewport::showSecond(const ViewScene& scene, Parts parts) {
    if (!second_) {
        second_.reset(new Picture{{thread_, view_ + 1, drawsDrafts_}}); // NOLINT(modernize-make-unique): an aggregate
        follow(*second_);
        connect(&second_->pacer, &FramePacer::failed, &first_.pacer, &FramePacer::failed);
        connect(&second_->pacer, &FramePacer::waitingChanged, &first_.pacer, &FramePacer::waitingChanged);
    }
    if (scene != secondScene_) second_->pacer.setScene(secondScene_ = scene);
    secondParts_ = std::move(parts);
    update();
}

void Viewport::removeSecond() {
    if (!second_) return;
    makeCurrent();
    second_.reset();
    doneCurrent();
    secondScene_ = {};
    update();
}

void Viewport::follow(Picture& picture) {
    connect(&picture.pacer, &FramePacer::drawn, this,
            [this, &picture](const DrawnFrame& frame) { take(picture, frame); });
    // The last good picture would be taken for the current scene's.
    connect(&picture.pacer, &FramePacer::failed, this, [this, &picture] {
        picture.texture = 0;
        update();
    });
}

void Viewport::initializeGL() {
    blitter_.create();
}

void Viewport::take(Picture& picture, const DrawnFrame& frame) {
    QOpenGLTexture& copy = picture.copiedTexture;
    if (!frame.report.isShared) {
        makeCurrent();
        const glm::ivec2 size = frame.report.size;
        if (!copy.isStorageAllocated() || size != glm::ivec2(copy.width(), copy.height())) allocateForFrame(copy, size);
        copy.setData(QOpenGLTexture::RGBA, QOpenGLTexture::UInt8, frame.pixels.data());
        doneCurrent();
    }
    picture.texture = frame.report.isShared ? frame.texture : copy.textureId();
    picture.report = frame.report;
    update();
}

void Viewport::blit(const Picture& picture, glm::ivec2 pixels) {
    context()->functions()->glClear(GL_COLOR_BUFFER_BIT);
    if (picture.texture == 0) return;
    // During a resize, the frame at hand keeps its shape.
    const glm::vec2 stretch = glm::vec2(picture.report.fullSize) / glm::vec2(pixels);
    QMatrix4x4 placement;
    placement.scale(stretch.x / stretch.y, 1);
    blitter_.bind();
    blitter_.blit(picture.texture, placement, QOpenGLTextureBlitter::OriginTopLeft);
    blitter_.release();
}

void Viewport::paintGL() {
    // Here, since moving to a screen of another density changes it too.
    const glm::ivec2 pixels = pixelSizeOf(*this);
    first_.pacer.setFullSize(pixels);

    QOpenGLFunctions& gl = *context()->functions();
    gl.glViewport(0, 0, pixels.x, pixels.y); // Qt rounds its buffer's size, but cuts its viewport's short
    gl.glClearColor(0, 0, 0, 1);
    blit(first_, pixels);
    if (second_) {
        second_->pacer.setFullSize(pixels);
        gl.glEnable(GL_SCISSOR_TEST);
        for (const QRect& part : secondParts_({pixels.x, pixels.y})) {
            gl.glScissor(part.left(), pixels.y - 1 - part.bottom(), part.width(), part.height());
            blit(*second_, pixels);
        }
        gl.glDisable(GL_SCISSOR_TEST);
    }
    // OpenCL may take a texture once the next frame is here.
    if (first_.report.isShared || (second_ && second_->report.isShared)) gl.glFinish();
    if (first_.texture != 0) wasNewFramePainted_ |= std::exchange(isFrameNew_, false);
}

} // namespace voxray
