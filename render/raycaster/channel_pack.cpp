#include "render/raycaster/channel_pack.hpp"

#include "compute/device/opencl.hpp"
#include "compute/volume/boxes.hpp"
#include "render/scratch.hpp"

#include <utility>

namespace voxray {

bool ChannelPack::canTake(const DeviceField& field) {
    return field.tracer() == Tracer::Image && field.level() == 0 && field.grid().sampleBytes <= 2 &&
           field.samplesPerValue() > 0;
}

void ChannelPack::fill(const Device& device, std::span<const DeviceField* const> fields) {
    fields_.clear();
    const VolumeInfo& info = fields.front()->field().volume.info;
    const int sampleBytes = fields.front()->grid().sampleBytes;
    const glm::vec<3, std::size_t> size(info.size);
    imageOf_.update(Fingerprint().add(size, sampleBytes), [&] {
        image_.reset();
        const cl::ImageFormat format(CL_RGBA, sampleBytes == 1 ? CL_UNORM_INT8 : CL_UNORM_INT16);
        image_ =
            std::make_shared<const cl::Image3D>(device.context(), CL_MEM_READ_ONLY, format, size.x, size.y, size.z);
    });

    // OpenCL 1.2 cannot write to a 3D image.
    const auto channel = [&](std::size_t index) { return fields[index % fields.size()]->samples(); };
    for (const VoxelBox& slab : slabsOf(info, {})) {
        const auto first = static_cast<std::size_t>(slab.origin.z), slices = static_cast<std::size_t>(slab.size.z);
        growTo(slab_, ElementType::UInt8, voxelsIn(slab) * kernel::packedChannels * sampleBytes);
        device.launch({"render/channel_pack.cl", "packChannels"}, {{size.x, size.y, slices}, {32, 4, 1}},
                      {channel(0), channel(1), channel(2), channel(3), glm::ivec4(slab.size, 0), slab.origin.z,
                       sampleBytes, overwrites(slab_)});
        device.queue().enqueueCopyBufferToImage(std::as_const(slab_).onDevice(device), *image_, 0, {0, 0, first},
                                                {size.x, size.y, slices});
    }
    for (const DeviceField* field : fields) fields_.push_back(field->sharedField());
}

bool ChannelPack::holds(std::span<const DeviceField* const> fields) const {
    return std::ranges::equal(fields_, fields, {}, &std::weak_ptr<const Field>::lock, &DeviceField::sharedField);
}

bool ChannelPack::isStale() const {
    return std::ranges::any_of(fields_, &std::weak_ptr<const Field>::expired);
}

KernelArgument ChannelPack::samples() const {
    return static_cast<const cl::Memory&>(*image_);
}

const Array& ChannelPack::distanceMap(const Device& device, std::span<const DeviceField* const> fields,
                                      std::span<DeviceClassification* const> classifications) {
    Fingerprint wanted;
    for (const DeviceClassification* classification : classifications) wanted.add(classification->serial());
    distanceMapOf_.update(wanted, [&] {
        const auto own = [&](std::size_t index) -> const Array& {
            index %= fields.size();
            return classifications[index]->distanceMap(device, *fields[index]);
        };
        growTo(distanceMap_, ElementType::UInt8, own(0).size());
        const std::size_t runs = own(0).size() / kernel::distanceRun;
        device.launch({"render/channel_pack.cl", "leastDistances"}, {{runs, 1, 1}},
                      {own(0), own(1), own(2), own(3), static_cast<int>(runs), overwrites(distanceMap_)});
    });
    return distanceMap_;
}

} // namespace voxray
