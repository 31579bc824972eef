#include "app/gui/display/render_thread.hpp"

#include "app/gui/display/shared_textures.hpp"
#include "app/options/device_from_options.hpp"
#include "render/cinematic/preview.hpp"

#include <QElapsedTimer>

#include <map>

namespace voxray {

struct RenderThread::Workshop {
    Workshop(const ComputeOptions& options, const DeviceInfo& info, QSurface& surface)
        : shared(options.neverShares ? nullptr : SharedTextures::tryToOpen(info, standardDeviceOptions(), surface)),
          renderer(shared ? shared->device() : Device(info, standardDeviceOptions()), options.render) {}

    Refinement render(const FrameRequest& request, const Progress& progress) {
        const bool isDraft = request.kind == FrameKind::Draft, isCinematic = request.scene.mode == Mode::Cinematic;
        if (isCinematic && !isDraft)
            return renderer.refine(request.scene, request.size, request.kind == FrameKind::Refined, progress);
        renderer.draw(previewOf(request.scene), request.size, {.size = request.size}, frame,
                      isDraft ? Progress{} : progress);
        return {.frame = &frame, .isFinished = !isCinematic && request.size == request.fullSize};
    }

    DrawnFrame draw(const FrameRequest& request, const Progress& progress) {
        QElapsedTimer clock;
        clock.start();
        const int setUpsBefore = renderer.setUpCount(), shadowsBefore = renderer.shadeWork().key;
        const Refinement rendered = render(request, progress);

        DrawnFrame drawn;
        const glm::vec4 background(glm::vec3(request.scene.background), 1);
        if (rendered.frame != nullptr && shared) {
            drawn.texture = shared->write(request.slot, *rendered.frame, background);
        } else if (rendered.frame != nullptr) {
            resolve(renderer.device(), *rendered.frame, background, copies[request.slot]);
            drawn.pixels = copies[request.slot].bytes();
        }
        drawn.report = {.size = request.size,
                        .fullSize = request.fullSize,
                        .milliseconds = static_cast<double>(clock.nsecsElapsed()) / 1e6,
                        .includesSetUp = renderer.setUpCount() != setUpsBefore,
                        .includesShadows = renderer.shadeWork().key != shadowsBefore,
                        .device = QString::fromStdString(renderer.device().info().name),
                        .tracer = renderer.tracer(),
                        .isShared = shared != nullptr,
                        .samples = rendered.samples,
                        .wantedSamples = rendered.wantedSamples,
                        .isFinal = rendered.isFinished};
        return drawn;
    }

    std::unique_ptr<SharedTextures> shared; // first, so that OpenGL outlives all that holds the OpenCL context
    Renderer renderer;
    Frame frame;
    std::map<int, Array> copies;
};

RenderThread::RenderThread(ComputeOptions options) : options_(std::move(options)) {
    surface_.create();
    inbox_.moveToThread(&thread_);
    thread_.setObjectName("render");
    thread_.start();
    device_ = post<std::optional<Device>>([this](const Progress&) { return renderer().device(); });
}

RenderThread::~RenderThread() {
    thread_.requestInterruption();
    device_ = {};
    QMetaObject::invokeMethod(&inbox_, [this] {
        workshop_.reset();
        thread_.quit();
    });
    thread_.wait();
}

RenderThread::Workshop& RenderThread::workshop() {
    if (!workshop_) workshop_ = std::make_unique<Workshop>(options_, chosenDevice(options_), surface_);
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
        return *sibling ? **sibling : sibling->emplace(device_.result()->sibling());
    };
}

void RenderThread::reloadKernels() {
    QMetaObject::invokeMethod(&inbox_, [this] {
        if (workshop_) workshop_->renderer.reloadKernels();
    });
}

} // namespace voxray
