#pragma once

#include "app/gui/display/render_thread.hpp"
#include "app/gui/display/resolution_governor.hpp"

#include <QFutureWatcher>
#include <QTimer>

namespace voxray {

/// Decides which frame is drawn next: a draft of the newest scene while it changes, a sharp one once it rests, better
/// and better ones if it is cinematic or in bricks, and then nothing. One frame is under way at a time.
class FramePacer : public QObject {
    Q_OBJECT

public:
    /// Pacers that share a thread have different `view` numbers.
    FramePacer(RenderThread& thread, int view, bool drawsDrafts);

    void setScene(const ViewScene& scene);
    void setFullSize(glm::ivec2 size);
    void redraw();

    /// Whether nothing is left to draw.
    bool isSettled() const { return !isCompiling_ && !isDrawing_ && !isStale_ && !restTimer_.isActive(); }
    /// Whether the newest scene has yet to be shown, if only as a draft.
    bool isBehind() const { return isStale_ || ((isCompiling_ || isDrawing_) && kind_ == FrameKind::Draft); }
    /// Whether a frame is keeping the user waiting, as the first does while kernels compile.
    bool isWaiting() const { return isWaiting_; }
    /// The last frame's, if finer voxels would show. Otherwise 0.
    int missingLevelOfDetail() const { return missingLevelOfDetail_; }

signals:
    /// The frame's pixels must be used before this returns.
    void drawn(const voxray::DrawnFrame& frame);
    void failed(const QString& message);
    void waitingChanged();
    /// Not even a draft can be drawn until its kernels are compiled. It comes again with each new scene or size.
    void stalled();

private:
    void request(FrameKind kind);
    void waitFor(const QFuture<void>& compiling);
    void setWaiting(bool isWaiting);
    void reportStall();
    void startOver();
    void receive();
    void take(const DrawnFrame& frame);

    RenderThread& thread_;
    bool drawsDrafts_;
    ViewScene scene_;
    glm::ivec2 fullSize_{0};
    ResolutionGovernor governor_;
    QFutureWatcher<DrawnFrame> watcher_;
    QFutureWatcher<void> compiled_;
    QTimer restTimer_;
    QTimer patienceTimer_;
    int freeSlot_;
    int missingLevelOfDetail_ = 0;
    bool isStale_ = false;
    bool isCompiling_ = false; ///< the last request waits for that, and leaves the thread to the other views
    bool isDrawing_ = false;
    bool isWaiting_ = false;
    FrameKind kind_ = FrameKind::Draft; ///< of the last request
    bool keepsPaths_ = false;           ///< the picture on the screen is of paths that the scene still has
};

} // namespace voxray
