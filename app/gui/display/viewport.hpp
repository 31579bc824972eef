#pragma once

#include "app/gui/display/frame_pacer.hpp"

#include <QOpenGLTexture>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWidget>

namespace voxray {

/// Paints the frames of its pacer, and tells it how many pixels it has.
class Viewport : public QOpenGLWidget {
    Q_OBJECT

public:
    Viewport(RenderThread& thread, int view, bool drawsDrafts);
    ~Viewport() override;

    FramePacer& pacer() { return pacer_; }

signals:
    void frameShown(const voxray::FrameReport& report);

protected:
    void initializeGL() override;
    void paintGL() override;

private:
    void take(const DrawnFrame& frame);
    void upload(const DrawnFrame& frame);
    void blank();

    FramePacer pacer_;
    QOpenGLTextureBlitter blitter_;
    QOpenGLTexture copiedTexture_{QOpenGLTexture::Target2D};
    unsigned texture_ = 0;
    FrameReport report_;
    bool isFrameNew_ = false;
    bool wasNewFramePainted_ = false;
};

} // namespace voxray
