#include "render/raycaster/device_field.hpp"

#include "compute/device/bulk_upload.hpp"
#include "compute/device/opencl.hpp"
#include "compute/error.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/resident_source.hpp"

namespace voxray {
namespace {

constexpr std::size_t maxOffset = std::numeric_limits<std::int32_t>::max();

bool canHold(Tracer tracer, const DeviceInfo& device, const Field& field) {
    const VolumeInfo& info = field.volume.info;
    if (tracer == Tracer::Buffer) return true;
    if (tracer != Tracer::Image) return info.voxelCount() <= maxOffset;
    // Filtering NaN is undefined, and some drivers refuse a 3D image of one slice.
    if (field.summary.hasGaps || info.size.z == 1) return false;
    return std::ranges::equal(shapeOf({.size = info.size}), device.maxImage3d, std::less_equal{});
}

Tracer firstThatHolds(std::span<const Tracer> tracers, const DeviceInfo& device, const Field& field) {
    for (const Tracer tracer : tracers)
        if (canHold(tracer, device, field)) return tracer;
    throw Error("no tracer can hold this volume");
}

cl_channel_type channelTypeOf(ElementType sample) {
    if (sample == ElementType::Float32) return CL_FLOAT;
    return sample == ElementType::UInt8 ? CL_UNORM_INT8 : CL_UNORM_INT16;
}

std::shared_ptr<const cl::Image3D> imageFor(const Device& device, ElementType sample, const Shape& size) {
    return std::make_shared<const cl::Image3D>(device.context(), CL_MEM_READ_ONLY,
                                               cl::ImageFormat(CL_R, channelTypeOf(sample)), size[0], size[1], size[2]);
}

} // namespace

kernel::Grid gridOf(glm::ivec3 size, int blockSide, std::optional<glm::ivec3> storedSize) {
    const glm::ivec3 blocks = divideRoundingUp(size, glm::ivec3(blockSide)), stored = storedSize.value_or(size);
    const int paddedBlocksX = divideRoundingUp<int>(blocks.x, kernel::clearanceRun) * kernel::clearanceRun;
    if (static_cast<std::size_t>(stored.x) * stored.y > maxOffset / 2 ||
        static_cast<std::size_t>(paddedBlocksX) * blocks.y * blocks.z > maxOffset)
        throw Error("the volume is too large to render");
    return {.size = {size.x, size.y, size.z},
            .stride = {size.x > 1 ? 1 : 0, size.y > 1 ? stored.x : 0, size.z > 1 ? stored.x * stored.y : 0},
            .lastCell = {std::max(size.x - 2, 0), std::max(size.y - 2, 0), std::max(size.z - 2, 0)},
            .blocks = {blocks.x, blocks.y, blocks.z},
            .paddedBlocksX = paddedBlocksX};
}

DeviceField::DeviceField(const Device& device, std::shared_ptr<const Field> field, std::span<const Tracer> tracers,
                         const Progress& progress, std::size_t level)
    : field_(std::move(field)), coding_(sampleCodingOf(*field_)),
      tracer_(firstThatHolds(tracers, device.info(), *field_)), grid_(gridOf(field_->volume.info.size)), level_(level) {
    device.requireAllocation(field_->volume.info.voxelCount() * sizeInBytes(coding_.type));
    grid_.sampleBytes = static_cast<int>(sizeInBytes(coding_.type));
    grid_.lowestSample = static_cast<float>(sampleOf(field_->summary.range.low));
    if (residentField(field_->volume, field_->index, device)) {
        takeOver(device);
    } else if (tracer_ == Tracer::Image) {
        fillImage(device, progress);
    } else {
        fillBuffer(progress);
    }

    const Shape blocks = shapeOf({.size = {grid_.blocks.x, grid_.blocks.y, grid_.blocks.z}});
    blockRanges_ = Array(ElementType::Float32, {2, blocks[0], blocks[1], blocks[2]});
    device.launch(
        {"render/block_ranges.cl", "findBlockRanges", definesFor({this}, image_ ? Tracer::Image : Tracer::Buffer)},
        {{blocks[0], blocks[1], blocks[2]}, {16, 4, 1}}, {grid_, samples(), overwrites(blockRanges_)});
}

DeviceField::DeviceField(std::shared_ptr<const Field> field, std::shared_ptr<BrickPool> pool, std::size_t level,
                         Tracer tracer)
    : field_(std::move(field)), coding_(sampleCodingOf(*field_)), tracer_(tracer), grid_(pool->open(level)),
      level_(level), pool_(std::move(pool)) {
    grid_.lowestSample = static_cast<float>(sampleOf(field_->summary.range.low));
}

void DeviceField::takeOver(const Device& device) {
    buffer_ = encodedOnDevice(device, coding_, *field_);
    if (tracer_ != Tracer::Image) return;
    const Shape size = shapeOf({.size = field_->volume.info.size});
    const auto image = imageFor(device, coding_.type, size);
    device.queue().enqueueCopyBufferToImage(buffer_->onDevice(device), *image, 0, {0, 0, 0},
                                            {size[0], size[1], size[2]});
    image_ = image;
    buffer_.reset();
}

void DeviceField::fillImage(const Device& device, const Progress& progress) {
    const Volume& volume = field_->volume;
    const Shape size = shapeOf({.size = volume.info.size});
    const auto image = imageFor(device, coding_.type, size);

    const std::size_t sampleBytes = sizeInBytes(coding_.type), sliceBytes = size[0] * size[1] * sampleBytes;
    const std::vector<VoxelBox> slabs = slabsOf(volume.info, field_->index, BulkUpload::handyBytes / sampleBytes);
    const auto send = [&](std::size_t piece, std::span<std::byte> staging, cl::Event& written) {
        const VoxelBox& box = slabs[piece];
        const Array stored = volume.source->read(box);
        if (coding_.flipsSign || coding_.isConverted) {
            encode(coding_, stored, staging);
        } else {
            std::ranges::copy(stored.bytes(), staging.begin());
        }
        device.queue().enqueueWriteImage(*image, CL_FALSE, {0, 0, static_cast<std::size_t>(box.origin.z)},
                                         {size[0], size[1], static_cast<std::size_t>(box.size.z)}, 0, 0, staging.data(),
                                         nullptr, &written);
    };
    upload(device, {slabs.size(), sliceBytes * slabs.front().size.z, send}, progress);
    device.count({.up = sliceBytes * size[2]});
    image_ = image;
}

void DeviceField::fillBuffer(const Progress& progress) {
    const Volume& volume = field_->volume;
    if (!coding_.isConverted) {
        // The kernels read the voxels where they lie, and flip the signs as they go.
        buffer_ =
            std::make_shared<const Array>(volume.source->read({.size = volume.info.size, .field = field_->index}));
        if (buffer_->hasSlack()) {
            if (coding_.flipsSign)
                grid_.signBits = coding_.type == ElementType::UInt8 ? 0x8080 : static_cast<int>(0x80008000);
            return;
        }
    }
    const auto encoded = std::make_shared<Array>(coding_.type, shapeOf({.size = volume.info.size}));
    buffer_ = encoded;
    const HostEdit<std::byte> samples = encoded->editBytes();
    const std::size_t sliceBytes = samples.span().size() / volume.info.size.z;
    for (const VoxelBox& box : slabsOf(volume.info, field_->index)) {
        encode(coding_, volume.source->read(box), samples.span().subspan(box.origin.z * sliceBytes));
        report(progress, static_cast<double>(box.origin.z + box.size.z) / volume.info.size.z);
    }
}

std::shared_ptr<Array> DeviceField::spareBlockMap() const {
    for (const std::shared_ptr<Array>& map : blockMaps_)
        if (map.use_count() == 1) return map;
    const Shape shape{static_cast<std::size_t>(grid_.paddedBlocksX), static_cast<std::size_t>(grid_.blocks.y),
                      static_cast<std::size_t>(grid_.blocks.z)};
    return blockMaps_.emplace_back(std::make_shared<Array>(ElementType::UInt8, shape));
}

KernelArgument DeviceField::samples() const {
    if (pool_) return pool_->buffer();
    return image_ ? KernelArgument(*image_) : KernelArgument(*buffer_);
}

std::vector<std::string> definesFor(const std::vector<const DeviceField*>& fields, Tracer tracer) {
    std::vector<std::string> list{defineOf(tracer)};
    const int bytes = fields.front()->grid().sampleBytes;
    const auto hasThoseBytes = [&](const DeviceField* one) { return one->grid().sampleBytes == bytes; };
    if (tracer != Tracer::Image && std::ranges::all_of(fields, hasThoseBytes))
        list.push_back("SAMPLE_BYTES=" + std::to_string(bytes));
    if (std::ranges::any_of(fields, [](const DeviceField* one) { return one->field().summary.hasGaps; }))
        list.emplace_back("HAS_GAPS");
    if (fields.front()->pool() != nullptr) list.emplace_back("IN_BRICKS");
    return list;
}

// Images give their integers as fractions of the largest.
double DeviceField::readScale() const {
    if (tracer_ != Tracer::Image || coding_.type == ElementType::Float32) return 1;
    return coding_.type == ElementType::UInt8 ? 1.0 / 255 : 1.0 / 65535;
}

double DeviceField::sampleOf(double value) const {
    return (field_->volume.info.rescale.storedOf(value) - coding_.shift) * coding_.gain * readScale();
}

double DeviceField::samplesPerValue() const {
    return coding_.gain * readScale() / field_->volume.info.rescale.slope;
}

} // namespace voxray
