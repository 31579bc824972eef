#include "app/gui/display/frame_pacer.hpp"

#include "app/gui/display/precompiler.hpp"
#include "app/gui/remedies.hpp"
#include "render/cinematic/preview.hpp"

namespace voxray {

FramePacer::FramePacer(RenderThread& thread, int view, bool drawsDrafts)
    : thread_(thread), drawsDrafts_(drawsDrafts), freeSlot_(2 * view) {
    restTimer_.setSingleShot(true);
    restTimer_.setInterval(120);
    patienceTimer_.setSingleShot(true);
    patienceTimer_.setInterval(100); // while the view is blank
    connect(&restTimer_, &QTimer::timeout, this, [this] { request(FrameKind::Sharp); });
    connect(&patienceTimer_, &QTimer::timeout, this, [this] {
        setWaiting(true);
        reportStall();
    });
    connect(&compiled_, &QFutureWatcherBase::finished, this, [this] {
        if (isCompiling_) request(kind_);
    });
    connect(&watcher_, &QFutureWatcherBase::finished, this, &FramePacer::receive);
}

void FramePacer::setScene(const ViewScene& scene) {
    keepsPaths_ = keepsPaths_ && scene_.hidings == scene.hidings && shareTheirPaths(scene_.uncleaned, scene.uncleaned);
    scene_ = scene;
    if (!keepsPaths_) return redraw();
    isStale_ = true;
    if (!isDrawing_) startOver();
}

void FramePacer::setFullSize(glm::ivec2 size) {
    if (std::exchange(fullSize_, size) != size) redraw();
}

void FramePacer::redraw() {
    isStale_ = true;
    keepsPaths_ = false;
    restTimer_.stop();
    if (!isDrawing_) return startOver();
    // A draft is left to finish, or a steady drag would never show a frame.
    if (kind_ != FrameKind::Draft) watcher_.cancel();
}

void FramePacer::setWaiting(bool isWaiting) {
    if (std::exchange(isWaiting_, isWaiting) != isWaiting) emit waitingChanged();
}

void FramePacer::reportStall() {
    if (isWaiting_ && isCompiling_ && kind_ == FrameKind::Draft) emit stalled();
}

void FramePacer::waitFor(const QFuture<void>& compiling) {
    isCompiling_ = true;
    compiled_.setFuture(compiling);
    reportStall();
}

void FramePacer::startOver() {
    request(keepsPaths_ ? FrameKind::Sharp : FrameKind::Draft);
}

void FramePacer::request(FrameKind kind) {
    if (fullSize_.x < 1 || fullSize_.y < 1) return;
    isStale_ = false;
    kind_ = kind;
    // The first paths may wait for their kernels.
    const bool mayWait = kind == FrameKind::Draft || (scene_.uncleaned.mode == Mode::Cinematic && !keepsPaths_);
    if (mayWait && !isWaiting_ && !patienceTimer_.isActive()) patienceTimer_.start();

    const QFuture<void> compiling = thread_.precompiler().prepare(
        kind == FrameKind::Draft ? ViewScene{previewOf(scene_.uncleaned), scene_.hidings} : scene_);
    if (!compiling.isFinished()) return waitFor(compiling);
    isCompiling_ = false;
    isDrawing_ = true;
    const glm::ivec2 size = kind == FrameKind::Draft && drawsDrafts_ ? governor_.draftSize(fullSize_) : fullSize_;
    watcher_.setFuture(thread_.drawFrame({scene_, size, fullSize_, freeSlot_, kind, !drawsDrafts_}));
}

void FramePacer::receive() {
    isDrawing_ = false;
    const auto stopWaiting = [this] {
        patienceTimer_.stop();
        setWaiting(false);
    };
    try {
        const std::optional<DrawnFrame> frame = takeOutcome(watcher_.future());
        stopWaiting();
        if (frame) take(*frame);
    } catch (const ProgramAwaited& awaited) {
        if (kind_ == FrameKind::Refined) kind_ = FrameKind::Sharp;
        waitFor(thread_.precompiler().prepare(awaited));
    } catch (const std::exception& failure) {
        stopWaiting();
        keepsPaths_ = false;
        missingLevelOfDetail_ = 0;
        emit failed(inWindowTerms(failure));
    }
    if (isStale_ && !isDrawing_) startOver();
}

void FramePacer::take(const DrawnFrame& frame) {
    if (frame.hasPicture()) freeSlot_ ^= 1;
    if (!isStale_ && !scene_.uncleaned.layers.empty()) patienceTimer_.setInterval(400);
    missingLevelOfDetail_ = frame.report.lacksDetail ? frame.report.levelOfDetail : 0;
    governor_.learnFrom(frame.report);
    if (!isStale_) {
        keepsPaths_ = frame.report.samples > 0;
        if (!frame.report.isFinal) kind_ == FrameKind::Draft ? restTimer_.start() : request(FrameKind::Refined);
    }
    if (frame.hasPicture()) emit drawn(frame);
}

} // namespace voxray
