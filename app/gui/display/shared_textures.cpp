#include "app/gui/display/shared_textures.hpp"

#include "app/gui/display/frame_texture.hpp"
#include "app/gui/display/native_gl.hpp"
#include "compute/device/opencl.hpp"

#include <QOpenGLContext>
#include <QOpenGLFunctions>

#include <map>

namespace voxray {
namespace {

/// For any other driver, the loader hands out an entry point that jumps to address 0. NVIDIA's 580 shares without
/// listing the extension. The platform tells, since Mesa drives NVIDIA's devices too.
bool offersGlSharing(const DeviceInfo& info) {
    const std::string extensions = cl::Device(info.id, true).getInfo<CL_DEVICE_EXTENSIONS>();
    return extensions.find("_gl_sharing") != std::string::npos || info.platform.starts_with("NVIDIA");
}

bool drivesCurrentGlContext(const DeviceInfo& info, std::vector<cl_context_properties> properties) {
    if (properties.empty()) return false;
#ifdef __APPLE__
    return true;
#else
    const auto ask = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
        clGetExtensionFunctionAddressForPlatform(info.platformId, "clGetGLContextInfoKHR"));
    properties.insert(properties.end(),
                      {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(info.platformId), 0});
    cl_device_id driver = nullptr;
    return ask != nullptr &&
           ask(properties.data(), CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof(cl_device_id), &driver, nullptr) ==
               CL_SUCCESS &&
           driver == info.id;
#endif
}

} // namespace

// Members go in reverse order, which releases the OpenCL objects before the OpenGL ones that they stand on.
struct SharedTexture {
    SharedTexture(const Device& device, glm::ivec2 wanted) : size(wanted) {
        allocateForFrame(texture, size);
        QOpenGLContext::currentContext()->functions()->glFinish();
        image = {cl::ImageGL(device.context(), CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, texture.textureId())};
    }

    glm::ivec2 size;
    QOpenGLTexture texture{QOpenGLTexture::Target2D};
    std::vector<cl::Memory> image;
};

struct SharedTextures::State {
    QOpenGLContext context;
    std::optional<Device> device;
    std::map<int, std::optional<SharedTexture>> textures;
};

std::unique_ptr<SharedTextures> SharedTextures::tryToOpen(const DeviceInfo& info, DeviceOptions options,
                                                          QSurface& surface) {
    if (info.kind != DeviceKind::Gpu || !info.hasImages || !offersGlSharing(info)) return nullptr;
    auto state = std::make_unique<State>();
    QOpenGLContext& context = state->context;
    context.setShareContext(QOpenGLContext::globalShareContext());
    if (!context.create() || context.shareContext() == nullptr || !context.makeCurrent(&surface)) return nullptr;

    options.contextProperties = currentGlContextProperties();
    if (!drivesCurrentGlContext(info, options.contextProperties)) return nullptr;
    try {
        state->device.emplace(info, options);
        // A driver may agree to all the above, and refuse this.
        state->textures[0].emplace(*state->device, glm::ivec2(16));
    } catch (const cl::Error&) {
        return nullptr;
    }
    return std::unique_ptr<SharedTextures>(new SharedTextures(std::move(state)));
}

SharedTextures::SharedTextures(std::unique_ptr<State> state) : state_(std::move(state)) {}
SharedTextures::~SharedTextures() = default;

const Device& SharedTextures::device() const {
    return *state_->device;
}

unsigned SharedTextures::write(int slot, const Frame& frame, glm::vec4 background) {
    std::optional<SharedTexture>& target = state_->textures[slot];
    if (!target || target->size != frame.size) target.emplace(device(), frame.size);

    // The widget called glFinish when it last painted this texture.
    const cl::CommandQueue& queue = device().queue();
    const auto handBack = [&] {
        queue.enqueueReleaseGLObjects(&target->image);
        queue.finish();
    };
    queue.enqueueAcquireGLObjects(&target->image);
    try {
        resolve(device(), frame, background, target->image.front());
    } catch (...) {
        handBack();
        throw;
    }
    handBack();
    return target->texture.textureId();
}

} // namespace voxray
