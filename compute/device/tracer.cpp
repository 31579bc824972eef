#include "compute/device/tracer.hpp"

#include "compute/device/opencl.hpp"
#include "compute/error.hpp"

#include <algorithm>

namespace voxray {
namespace {

struct TracerTraits {
    std::string_view name;
    std::string_view define;
    glm::ivec2 packetSize;
};

const TracerTraits& traitsOf(Tracer tracer) {
    static const TracerTraits traits[] = {{"image", "IN_IMAGES", {1, 1}},
                                          {"buffer", "IN_BUFFERS", {1, 1}},
                                          {"portable", "LANES_PORTABLE", {4, 2}},
                                          {"avx2", "LANES_AVX2", {4, 2}},
                                          {"avx512", "LANES_AVX512", {4, 4}}};
    return traits[static_cast<int>(tracer)];
}

bool offersImagesOf(const Device& device, cl_channel_order order, std::initializer_list<cl_channel_type> types) {
    std::vector<cl::ImageFormat> formats;
    device.context().getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D, &formats);
    return std::ranges::all_of(types, [&](cl_channel_type type) {
        return std::ranges::any_of(formats, [&](const cl::ImageFormat& format) {
            return format.image_channel_order == order && format.image_channel_data_type == type;
        });
    });
}

/// OpenCL 1.2 requires no format of a single channel.
bool hasTheImageFormats(const Device& device) {
    return device.info().hasImages && offersImagesOf(device, CL_R, {CL_UNORM_INT8, CL_UNORM_INT16, CL_FLOAT});
}

} // namespace

std::string_view nameOf(Tracer tracer) {
    return traitsOf(tracer).name;
}

std::string defineOf(Tracer tracer) {
    return std::string(traitsOf(tracer).define);
}

glm::ivec2 packetSizeOf(Tracer tracer) {
    return traitsOf(tracer).packetSize;
}

int lanesOf(Tracer tracer) {
    return packetSizeOf(tracer).x * packetSizeOf(tracer).y;
}

int channelsWithGapsOf(const Device& device) {
    return offersImagesOf(device, CL_RG, {CL_FLOAT}) ? 2 : 4;
}

std::vector<Tracer> tracersOf(const Device& device) {
    std::vector<Tracer> tracers;
    if (device.info().kind == DeviceKind::Cpu) {
        Array hasAvx2AndAvx512(ElementType::Int32, {2});
        device.launch({"probe.cl", "probe"}, {.group = {1, 1, 1}}, {overwrites(hasAvx2AndAvx512)});
        if (hasAvx2AndAvx512.read<std::int32_t>()[1] != 0) tracers.push_back(Tracer::Avx512);
        if (hasAvx2AndAvx512.read<std::int32_t>()[0] != 0) tracers.push_back(Tracer::Avx2);
        tracers.insert(tracers.end(), {Tracer::Portable, Tracer::Buffer, Tracer::Image});
    } else {
        tracers = {Tracer::Image, Tracer::Buffer, Tracer::Portable};
    }
    if (!hasTheImageFormats(device)) std::erase(tracers, Tracer::Image);
    return tracers;
}

std::vector<Tracer> tracersFor(const Device& device, std::optional<Tracer> wanted) {
    std::vector<Tracer> tracers = tracersOf(device);
    if (!wanted) return tracers;
    if (std::ranges::count(tracers, *wanted) == 0)
        throw Error(device.info().name + " cannot run the " + std::string(nameOf(*wanted)) + " tracer");
    return {*wanted, Tracer::Buffer};
}

WorkSize workSizeOf(Tracer tracer, glm::ivec2 pixels) {
    const glm::ivec2 packet = packetSizeOf(tracer);
    const glm::vec<2, std::size_t> packets(divideRoundingUp(pixels, packet));
    // A warp of 8 by 4 pixels is compact, so its rays meet the same things.
    return {{packets.x, packets.y, 1}, packet.x == 1 ? WorkExtent{8, 16, 1} : WorkExtent{4, 4, 1}};
}

WorkSize stripsOf(Tracer tracer, glm::ivec3 cells) {
    const glm::vec<3, std::size_t> items(divideRoundingUp(cells.x, lanesOf(tracer)), cells.y, cells.z);
    return {{items.x, items.y, items.z}, lanesOf(tracer) == 1 ? WorkExtent{16, 8, 1} : WorkExtent{4, 4, 1}};
}

} // namespace voxray
