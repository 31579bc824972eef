#pragma once

#include "app/gui/display/frame_pacer.hpp"

#include <QOpenGLTexture>
#include <QOpenGLTextureBlitter>
#include <QOpenGLWidget>

namespace voxray {

/// Paints the frames of its pacer, and tells it how many pixels it has. Parts of it can show a second pacer's.
class Viewport : public QOpenGLWidget {
    Q_OBJECT

public:
    /// It takes the view number after `view` too, for a second picture.
    Viewport(RenderThread& thread, int view, bool drawsDrafts);
    ~Viewport() override;

    FramePacer& pacer() { return first_.pacer; }
    /// Whether that holds for its pacer, or for the second.
    bool anyPacer(const std::function<bool(const FramePacer&)>& test) const;
    void redraw();

signals:
    void frameShown(const voxray::FrameReport& report);

protected:
    /// In a picture of that many pixels.
    using Parts = std::function<std::vector<QRect>(QSize)>;

    /// Its failures and waits come as the first pacer's.
    void showSecond(const ViewScene& scene, Parts parts);
    void removeSecond();

    void initializeGL() override;
    void paintGL() override;

private:
    struct Picture {
        FramePacer pacer;
        QOpenGLTexture copiedTexture{QOpenGLTexture::Target2D};
        unsigned texture = 0;
        FrameReport report;
    };

    void follow(Picture& picture);
    void take(Picture& picture, const DrawnFrame& frame);
    void blit(const Picture& picture, glm::ivec2 pixels);

    RenderThread& thread_;
    int view_;
    bool drawsDrafts_;
    Picture first_;
    std::unique_ptr<Picture> second_;
    ViewScene secondScene_;
    Parts secondParts_;
    QOpenGLTextureBlitter blitter_;
    bool isFrameNew_ = false;
    bool wasNewFramePainted_ = false;
};

} // namespace voxray
