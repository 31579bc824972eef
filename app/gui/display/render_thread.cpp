#include "app/gui/display/render_thread.hpp"

#include "app/gui/display/shared_textures.hpp"
#include "app/options/device_from_options.hpp"
#include "compute/device/driver_cache.hpp"
#include "compute/device/failure.hpp"
#include "render/easel.hpp"

#include <QElapsedTimer>

#include <map>

namespace voxray {

struct RenderThread::Workshop {
    Workshop(const ComputeOptions& options, const DeviceInfo& info, SharedTextures* textures)
        : shared(textures),
          renderer(shared != nullptr ? shared->device() : Device(info, deviceOptionsFor(options, info)),
                   options.render) {}

    Refinement render(const FrameRequest& request, const Progress& progress) {
        Easel& easel = easels.try_emplace(request.slot / 2, request.wantsEveryVoxel).first->second;
        if (request.kind == FrameKind::Draft)
            return easel.draft(renderer, request.scene, request.size, request.fullSize, progress);
        return easel.refine(renderer, request.scene, request.size, request.kind == FrameKind::Refined, progress);
    }

    DrawnFrame draw(const FrameRequest& request, const Progress& progress) {
        QElapsedTimer clock;
        clock.start();
        const int setUpsBefore = renderer.setUpCount(), shadowsBefore = renderer.shadeWork().key;
        const Refinement rendered = render(request, progress);

        DrawnFrame drawn;
        const glm::vec4 background(glm::vec3(request.scene.background), 1);
        if (rendered.frame != nullptr && shared != nullptr) {
            drawn.texture = shared->write(request.slot, *rendered.frame, background);
        } else if (rendered.frame != nullptr) {
            std::shared_ptr<Array>& copy = copies[request.slot];
            if (!copy) copy = std::make_shared<Array>();
            resolve(renderer.device(), *rendered.frame, background, *copy);
            drawn.pixels = copy->bytes();
            drawn.storage = copy;
        }
        drawn.report = {.size = request.size,
                        .fullSize = request.fullSize,
                        .milliseconds = static_cast<double>(clock.nsecsElapsed()) / 1e6,
                        .millisecondsFetching = rendered.millisecondsFetching,
                        .includesSetUp = renderer.setUpCount() != setUpsBefore || rendered.isInRounds,
                        .includesShadows = renderer.shadeWork().key != shadowsBefore,
                        .device = QString::fromStdString(renderer.device().info().name),
                        .tracer = renderer.tracer(),
                        .isShared = shared != nullptr,
                        .samples = rendered.samples,
                        .wantedSamples = rendered.wantedSamples,
                        .coarseness = rendered.coarseness,
                        .lacksDetail = rendered.lacksDetail,
                        .isFinal = rendered.isFinished};
        return drawn;
    }

    SharedTextures* shared;
    Renderer renderer;
    std::map<int, Easel> easels; // of each view
    std::map<int, std::shared_ptr<Array>> copies;
};

RenderThread::RenderThread(ComputeOptions options) : options_(std::move(options)), optionsInUse_(options_) {
    prepareDriverCache();
    surface_.create();
    inbox_.moveToThread(&thread_);
    thread_.setObjectName("render");
    thread_.start();
    openDevice();
}

void RenderThread::openDevice() {
    const std::lock_guard lock(deviceMutex_);
    device_ = post<std::optional<Device>>([this](const Progress&) { return renderer().device(); });
}

// All that was on the device can be made again from the scene.
void RenderThread::recoverFrom(const std::exception& failure) {
    if (!workshop_ || !isDeviceFailure(failure)) return;
    const bool wasShared = workshop_->shared != nullptr;
    workshop_.reset();
    if (wasShared) shared_.reset();
    openDevice();
}

void RenderThread::switchTo(const DeviceInfo& device) {
    options_.device = QString::number(device.index);
    QMetaObject::invokeMethod(&inbox_, [this, options = options_] {
        workshop_.reset();
        optionsInUse_ = options;
    });
    openDevice();
}

RenderThread::~RenderThread() {
    thread_.requestInterruption();
    QMetaObject::invokeMethod(&inbox_, [this] {
        const std::lock_guard lock(deviceMutex_);
        device_ = {};
        workshop_.reset();
        shared_.reset();
        thread_.quit();
    });
    thread_.wait();
}

RenderThread::Workshop& RenderThread::workshop() {
    if (workshop_) return *workshop_;
    const DeviceInfo info = chosenDevice(optionsInUse_);
    if (!shared_ && !optionsInUse_.neverShares)
        shared_ = SharedTextures::tryToOpen(info, deviceOptionsFor(optionsInUse_, info), surface_);
    const bool shares = shared_ && shared_->device().info().id == info.id;
    workshop_ = std::make_unique<Workshop>(optionsInUse_, info, shares ? shared_.get() : nullptr);
    return *workshop_;
}

Renderer& RenderThread::renderer() {
    return workshop().renderer;
}

QFuture<DrawnFrame> RenderThread::drawFrame(const FrameRequest& request) {
    return post<DrawnFrame>([this, request](const Progress& progress) { return workshop().draw(request, progress); });
}

DeviceSupply RenderThread::siblingSupply() const {
    return [this, sibling = std::make_shared<std::optional<Device>>()] {
        std::unique_lock lock(deviceMutex_);
        const QFuture<std::optional<Device>> opening = device_;
        lock.unlock();
        const Device current = *opening.result();
        return *sibling && (*sibling)->isKinOf(current) ? **sibling : sibling->emplace(current.sibling());
    };
}

void RenderThread::reloadKernels() {
    QMetaObject::invokeMethod(&inbox_, [this] {
        if (workshop_) workshop_->renderer.reloadKernels();
    });
}

} // namespace voxray
