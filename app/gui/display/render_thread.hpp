#pragma once

#include "app/gui/display/frame_report.hpp"
#include "app/gui/task.hpp"
#include "app/options/options.hpp"

#include <QImage>
#include <QOffscreenSurface>
#include <QThread>

namespace voxray {

/// The frames of one scene come in this order. Only a cinematic one has the last, and has many of it.
enum class FrameKind { Draft, Sharp, Refined };

struct FrameRequest {
    Scene scene;
    glm::ivec2 size{1};
    glm::ivec2 fullSize{1};
    int slot = 0;                      ///< which texture or buffer to write; each view has its own
    FrameKind kind = FrameKind::Draft; ///< a draft cannot be cancelled
};

struct DrawnFrame {
    FrameReport report;
    unsigned texture = 0;              ///< if shared
    std::span<const std::byte> pixels; ///< if not; they last until their slot is asked for again

    /// Paths may have been added without a better picture to show for them yet.
    bool hasPicture() const { return texture != 0 || !pixels.empty(); }
};

/// Owns the device and the renderer, and does what it is asked in order, off the UI thread. A device that cannot be
/// opened makes each task fail with the reason.
class RenderThread {
public:
    explicit RenderThread(ComputeOptions options);
    RenderThread(const RenderThread&) = delete;
    RenderThread& operator=(const RenderThread&) = delete;
    ~RenderThread();

    QFuture<DrawnFrame> drawFrame(const FrameRequest& request);

    /// Runs any other work that needs the renderer.
    template <class Result>
    QFuture<Result> withRenderer(const std::function<Result(Renderer&, const Progress&)>& work) {
        return post<Result>([this, work](const Progress& progress) { return work(renderer(), progress); });
    }

    /// For work on one other thread, whose results the renderer can read where they lie. It must not outlive this.
    DeviceSupply siblingSupply() const;

    void reloadKernels();

private:
    struct Workshop;

    Workshop& workshop();
    Renderer& renderer();

    template <class Result> QFuture<Result> post(const std::function<Result(const Progress&)>& work) {
        const Task<Result> task([this, work](const Progress& progress) {
            const Progress untilClosing = [&](double fraction) {
                if (thread_.isInterruptionRequested()) throw Cancelled();
                progress(fraction);
            };
            untilClosing(0);
            return work(untilClosing);
        });
        QMetaObject::invokeMethod(&inbox_, [task] { task(); });
        return task.future();
    }

    ComputeOptions options_;
    QOffscreenSurface surface_; // must be made on the UI thread
    QThread thread_;
    QObject inbox_;
    std::unique_ptr<Workshop> workshop_; // touched only on `thread_`
    QFuture<std::optional<Device>> device_;
};

} // namespace voxray
