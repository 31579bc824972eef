#include "render/raycaster/device_field.hpp"

#include "compute/device/bulk_transfer.hpp"
#include "compute/device/opencl.hpp"
#include "compute/error.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/resident_source.hpp"

namespace voxray {
namespace {

constexpr std::size_t maxOffset = std::numeric_limits<std::int32_t>::max();

Tracer firstThatHolds(std::span<const Tracer> tracers, const DeviceInfo& device, const Field& field) {
    for (const Tracer tracer : tracers)
        if (canHold(tracer, device, field.volume.info)) return tracer;
    throw Error("no tracer can hold this volume");
}

cl_channel_type channelTypeOf(ElementType sample) {
    if (sample == ElementType::Float32) return CL_FLOAT;
    return sample == ElementType::UInt8 ? CL_UNORM_INT8 : CL_UNORM_INT16;
}

bool mayHaveGaps(ElementType sample, const Field& field) {
    return sample == ElementType::Float32 && field.summary.hasGaps;
}

std::shared_ptr<const cl::Image3D> imageFor(const Device& device, ElementType sample, const Field& field) {
    const Shape size = shapeOf({.size = field.volume.info.size});
    const cl_channel_order order = !mayHaveGaps(sample, field)       ? CL_R
                                   : channelsWithGapsOf(device) == 2 ? CL_RG
                                                                     : CL_RGBA;
    const cl::ImageFormat format(order, channelTypeOf(sample));
    return std::make_shared<const cl::Image3D>(device.context(), CL_MEM_READ_ONLY, format, size[0], size[1], size[2]);
}

} // namespace

bool canHold(Tracer tracer, const DeviceInfo& device, const VolumeInfo& info) {
    if (tracer == Tracer::Buffer) return true;
    if (tracer != Tracer::Image) return info.voxelCount() <= maxOffset;
    // Some drivers refuse a 3D image of one slice.
    return info.size.z > 1 && std::ranges::equal(shapeOf({.size = info.size}), device.maxImage3d, std::less_equal{});
}

kernel::Grid gridOf(glm::ivec3 size, int blockSide, std::optional<glm::ivec3> storedSize) {
    const glm::ivec3 blocks = divideRoundingUp(size, glm::ivec3(blockSide)), stored = storedSize.value_or(size);
    const int paddedBlocksX = divideRoundingUp<int>(blocks.x, kernel::distanceRun) * kernel::distanceRun;
    if (static_cast<std::size_t>(stored.x) * stored.y > maxOffset / 2 ||
        static_cast<std::size_t>(paddedBlocksX) * blocks.y * blocks.z > maxOffset)
        throw Error("the volume is too large to render");
    return {.size = {size.x, size.y, size.z},
            .stride = {size.x > 1 ? 1 : 0, size.y > 1 ? stored.x : 0, size.z > 1 ? stored.x * stored.y : 0},
            .lastCell = {std::max(size.x - 2, 0), std::max(size.y - 2, 0), std::max(size.z - 2, 0)},
            .blocks = {blocks.x, blocks.y, blocks.z},
            .paddedBlocksX = paddedBlocksX};
}

VoxelBox blocksOver(const VoxelBox& voxels) {
    // A block's range takes in the first voxels of the next blocks.
    const glm::ivec3 side(kernel::blockSide), first = glm::max(voxels.origin - 1, 0) / side;
    return {first, divideRoundingUp(voxels.origin + voxels.size, side) - first};
}

DeviceField::DeviceField(const Device& device, std::shared_ptr<const Field> field, std::span<const Tracer> tracers,
                         const Progress& progress, std::size_t level)
    : field_(std::move(field)), coding_(sampleCodingOf(*field_)),
      tracer_(firstThatHolds(tracers, device.info(), *field_)), grid_(gridOf(field_->volume.info.size)), level_(level) {
    const VolumeInfo& info = field_->volume.info;
    device.requireAllocation(info.voxelCount() * sizeInBytes(coding_.type));
    grid_.sampleBytes = static_cast<int>(sizeInBytes(coding_.type));
    grid_.lowestSample = static_cast<float>(sampleOf(field_->summary.range.low));
    if (residentField(field_->volume, field_->index, device)) {
        takeOver(device);
    } else if (tracer_ == Tracer::Image) {
        image_ = imageFor(device, coding_.type, *field_);
        write(device, slabsOf(info, field_->index, BulkUpload::handyBytes / sizeInBytes(coding_.type)), progress);
    } else {
        fillBuffer(progress);
    }

    const Shape blocks = shapeOf({.size = {grid_.blocks.x, grid_.blocks.y, grid_.blocks.z}});
    blockRanges_ = Array(ElementType::Float32, {2, blocks[0], blocks[1], blocks[2]});
    findBlockRanges(device, {.size = info.size});
}

DeviceField::DeviceField(std::shared_ptr<const Field> field, std::shared_ptr<BrickPool> pool, std::size_t level,
                         Tracer tracer)
    : field_(std::move(field)), coding_(sampleCodingOf(*field_)), tracer_(tracer), grid_(pool->open(level)),
      level_(level), pool_(std::move(pool)) {
    grid_.lowestSample = static_cast<float>(sampleOf(field_->summary.range.low));
}

bool DeviceField::canBecome(const Device& device, const Field& version, std::span<const Tracer> tracers) const {
    // A device need not round as the host does.
    const auto isConvertedOnDevice = [&](const Field& one) {
        return coding_.isConverted && residentField(one.volume, one.index, device);
    };
    return sampleCodingOf(version) == coding_ && version.summary.hasGaps == field_->summary.hasGaps &&
           firstThatHolds(tracers, device.info(), version) == tracer_ && !isConvertedOnDevice(*field_) &&
           !isConvertedOnDevice(version);
}

void DeviceField::become(const Device& device, std::shared_ptr<const Field> version,
                         std::span<const VoxelBox> changes) {
    if (buffer_ && !ownBuffer_) copyBorrowedBuffer(device);
    field_ = std::move(version);
    grid_.lowestSample = static_cast<float>(sampleOf(field_->summary.range.low));
    write(device, changes, {});
    for (const VoxelBox& box : changes) findBlockRanges(device, box);
}

void DeviceField::takeOver(const Device& device) {
    buffer_ = encodedOnDevice(device, coding_, *field_);
    if (tracer_ != Tracer::Image) return;
    const VolumeInfo& info = field_->volume.info;
    image_ = imageFor(device, coding_.type, *field_);
    for (const VoxelBox& slab : slabsOf(info, field_->index))
        copyToImage(device, *buffer_, info.voxelCount() / info.size.z * slab.origin.z, slab);
    buffer_.reset();
}

bool DeviceField::hasGapChannel() const {
    return image_ && mayHaveGaps(coding_.type, *field_);
}

void DeviceField::copyToImage(const Device& device, const Array& samples, std::size_t first, const VoxelBox& box) {
    const glm::vec<3, std::size_t> at(box.origin), size(box.size);
    const auto copy = [&](const Array& texels, std::size_t offset) {
        device.queue().enqueueCopyBufferToImage(texels.onDevice(device), *image_, offset, {at.x, at.y, at.z},
                                                {size.x, size.y, size.z});
    };
    if (!hasGapChannel()) return copy(samples, first * sizeInBytes(coding_.type));
    const std::uint64_t start = first, count = voxelsIn(box);
    const int channels = channelsWithGapsOf(device);
    Array texels(ElementType::Float32, {static_cast<std::size_t>(channels), count});
    device.launch({"render/gap_texels.cl", "makeGapTexels"}, {{count, 1, 1}},
                  {samples, start, count, channels, overwrites(texels)});
    copy(texels, 0);
    device.finish(); // or all of them would be in memory at once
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
    buffer_ = ownBuffer_ = std::make_shared<Array>(coding_.type, shapeOf({.size = volume.info.size}));
    const HostEdit<std::byte> samples = ownBuffer_->editBytes();
    const std::size_t sliceBytes = samples.span().size() / volume.info.size.z;
    for (const VoxelBox& box : slabsOf(volume.info, field_->index)) {
        encode(coding_, volume.source->read(box), samples.span().subspan(box.origin.z * sliceBytes));
        report(progress, static_cast<double>(box.origin.z + box.size.z) / volume.info.size.z);
    }
}

void DeviceField::copyBorrowedBuffer(const Device& device) {
    const auto copy = std::make_shared<Array>(coding_.type, buffer_->shape());
    device.queue().enqueueCopyBuffer(buffer_->onDevice(device), copy->onDevice(device, Access::Overwrite), 0, 0,
                                     copy->size() * sizeInBytes(coding_.type));
    buffer_ = ownBuffer_ = copy;
}

void DeviceField::write(const Device& device, std::span<const VoxelBox> boxes, const Progress& progress) {
    if (boxes.empty()) return;
    const std::size_t sampleBytes = sizeInBytes(coding_.type), rowBytes = sampleBytes * grid_.size.x;
    const bool isEncoded = coding_.isConverted || (coding_.flipsSign && grid_.signBits == 0);
    if (hasGapChannel()) {
        for (const VoxelBox& box : boxes) {
            const Array stored = field_->volume.source->read({box.origin, box.size, field_->index});
            Array samples(coding_.type, stored.shape());
            encode(coding_, stored, samples.editBytes().span());
            copyToImage(device, samples, 0, box);
            report(progress, static_cast<double>(box.origin.z + box.size.z) / grid_.size.z);
        }
        return;
    }
    const cl::Buffer* const buffer = image_ ? nullptr : &ownBuffer_->onDevice(device, Access::Update);
    const auto send = [&](std::size_t piece, std::span<std::byte> staging, cl::Event& written) {
        const VoxelBox& box = boxes[piece];
        const Array stored = field_->volume.source->read({box.origin, box.size, field_->index});
        if (isEncoded) {
            encode(coding_, stored, staging);
        } else {
            std::ranges::copy(stored.bytes(), staging.begin());
        }
        const glm::vec<3, std::size_t> at(box.origin), size(box.size);
        if (image_) {
            device.queue().enqueueWriteImage(*image_, CL_FALSE, {at.x, at.y, at.z}, {size.x, size.y, size.z}, 0, 0,
                                             staging.data(), nullptr, &written);
        } else {
            device.queue().enqueueWriteBufferRect(*buffer, CL_FALSE, {at.x * sampleBytes, at.y, at.z}, {0, 0, 0},
                                                  {size.x * sampleBytes, size.y, size.z}, rowBytes,
                                                  rowBytes * grid_.size.y, 0, 0, staging.data(), nullptr, &written);
        }
        device.count({.up = voxelsIn(box) * sampleBytes});
    };
    upload(device, {boxes.size(), voxelsIn(std::ranges::max(boxes, {}, voxelsIn)) * sampleBytes, send}, progress);
}

void DeviceField::findBlockRanges(const Device& device, const VoxelBox& changed) {
    const VoxelBox touched = blocksOver(changed);
    const Shape blocks = shapeOf(touched);
    device.launch(
        {"render/block_ranges.cl", "findBlockRanges", definesFor({this}, image_ ? Tracer::Image : Tracer::Buffer)},
        {{blocks[0], blocks[1], blocks[2]}, {16, 4, 1}},
        {grid_, samples(), glm::ivec4(touched.origin, 0), glm::ivec4(touched.origin + touched.size, 0),
         overwrites(blockRanges_)});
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
    return image_ ? KernelArgument(static_cast<const cl::Memory&>(*image_)) : KernelArgument(*buffer_);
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
