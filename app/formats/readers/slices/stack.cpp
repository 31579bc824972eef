#include "app/formats/readers/slices/stack.hpp"

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/gaps.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/streaming/strided_bytes.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

namespace voxray {
namespace {

void decodeThroughCurve(const Stack& stack, const PlaneJob& job) {
    PixelLayout layout = stack.layout;
    layout.type = stack.curve->storedType;
    const std::size_t pixels = static_cast<std::size_t>(layout.size.x) * layout.size.y;
    Array stored(layout.type, {pixels * layout.samples});
    stack.decode(std::array{PlaneJob{job.plane, stored.editBytes().span().data(), pixels * sizeInBytes(layout.type)}},
                 layout);
    withElementType(layout.type, [&]<class T>(T) {
        for (int sample = 0; sample < layout.samples; ++sample)
            std::ranges::transform(
                stored.read<T>().subspan(sample * pixels, pixels), reinterpret_cast<float*>(job.sliceOf(sample)),
                [&](T element) { return static_cast<float>(stack.curve->valueOf(Rescale().valueOf(element))); });
    });
}

void decodePlanes(const Stack& stack, std::vector<PlaneJob> jobs) {
    for (const PlaneJob& job : jobs)
        if (job.plane.isMissing()) decodeAsBlank(job, stack.layout);
    std::erase_if(jobs, [](const PlaneJob& job) { return job.plane.isMissing(); });
    if (!stack.curve) return stack.decode(jobs, stack.layout);
    for (const PlaneJob& job : jobs) decodeThroughCurve(stack, job);
}

Array decodedBox(const Stack& stack, const VoxelBox& box) {
    const PixelLayout& layout = stack.layout;
    const std::size_t sliceBytes = layout.bytes() / layout.samples;
    Array voxels(layout.type, shapeOf(box));
    const HostEdit<std::byte> edit = voxels.editBytes();
    forEachInParallel(box.size.z, [&](std::size_t slice) {
        const int z = box.origin.z + static_cast<int>(slice);
        Array samples(ElementType::UInt8, {static_cast<std::size_t>(layout.bytes())});
        decodePlanes(stack, {{stack.planeOf(z, box.field), samples.editBytes().span().data(), sliceBytes}});
        copyOverlap(samples.bytes().subspan(box.field.channel % layout.samples * sliceBytes),
                    {{0, 0, z}, {layout.size, 1}}, edit.span(), box);
    });
    return voxels;
}

Volume streamedStack(const Stack& stack, const VoxelStrides& strides, const OpenOptions& options) {
    if (std::ranges::all_of(stack.planes, [](const Plane& plane) { return plane.plainAt >= 0; })) {
        FileRanges files{.bytesEach = stack.layout.bytes(), .role = stack.planes.front().role, .store = options.store};
        QStringList paths;
        for (const Plane& plane : stack.planes) {
            files.ranges.push_back({plane.path.key, plane.plainAt + plane.shift, plane.needsSwap});
            paths.append(plane.path.key);
        }
        const std::size_t elementsEach = stack.layout.bytes() / sizeInBytes(stack.layout.type);
        const auto filesOf = [=](const VoxelBox& box) { return pathsHolding(box, paths, elementsEach, strides); };
        return streamedVolume({{.volume = volumeInPlace(stack.info, std::move(files), strides), .filesOf = filesOf}},
                              options);
    }
    if (stack.strides) requireRoomFor(stack.info, options);
    const auto filesOf = [stack](const VoxelBox& box) {
        QStringList paths;
        for (int z = 0; z < box.size.z; ++z) paths.append(stack.planeOf(box.origin.z + z, box.field).path.key);
        paths.removeDuplicates();
        return paths;
    };
    return streamedVolume({{.volume = computedVolume(stack.info, std::bind_front(decodedBox, stack)),
                            .chunkShape = {stack.layout.size, 1},
                            .filesOf = filesOf}},
                          options);
}

Volume decodedStack(const Stack& stack, const OpenOptions& options) {
    const VolumeInfo& info = stack.info;
    const VoxelStrides strides = stack.strides.value_or(planarStrides(info));
    if (options.staysOnDisk && !stack.strides && isPlainStack(info, strides)) {
        const auto read = [stack](int z, std::span<std::byte> into) {
            decodePlanes(stack, {{stack.planes[z], into.data()}});
        };
        return slicesOnDisk(
            volumeOfSlices(info, read), [planes = stack.planes](int z) { return planes[z].path.key; }, options.store);
    }
    if (mustStream(info, options)) return streamedStack(stack, strides, options);

    Array voxels = allocateVoxels(info);
    {
        const HostEdit<std::byte> edit = voxels.editBytes();
        const std::size_t sliceBytes = stack.layout.bytes() / stack.layout.samples;
        const std::size_t depth = stack.strides ? 1 : info.size.z;

        // Small planes are handed out in runs, so that a file is not opened again for each.
        constexpr std::size_t runBytes = std::size_t{1} << 20, longestRun = 64;
        const std::size_t runLength = std::clamp<std::size_t>(runBytes / stack.layout.bytes(), 1, longestRun);
        const auto decodeRun = [&](std::size_t run) {
            std::vector<PlaneJob> jobs;
            for (std::size_t index = run * runLength; index < stack.planes.size() && jobs.size() < runLength; ++index) {
                const std::size_t slice = index / depth * stack.layout.samples * depth + index % depth;
                jobs.push_back({stack.planes[index], &edit[slice * sliceBytes], depth * sliceBytes});
            }
            decodePlanes(stack, std::move(jobs));
        };
        forEachInParallel((stack.planes.size() + runLength - 1) / runLength, decodeRun, options.progress);
    }
    return volumeInMemory(info, std::move(voxels), strides);
}

} // namespace

using limits::cappedProduct;
using limits::checkedCount;

std::int64_t PixelLayout::bytes() const {
    return cappedProduct(cappedProduct(size.x, size.y), samples * static_cast<std::int64_t>(sizeInBytes(type)));
}

std::string PixelLayout::describe() const {
    return std::to_string(size.x) + "×" + std::to_string(size.y) + ", " +
           (samples > 1 ? std::to_string(samples) + "×" : "") + std::string(nameOf(type));
}

void Stack::reshape(StackIndex lengths) {
    const int slices = checkedCount(lengths[SliceAxis], limits::axisLength, "slices");
    const std::int64_t channelPlanes = checkedCount(lengths[ChannelAxis], limits::channels, "channels");
    info.type = layout.type;
    info.size = {layout.size, slices};
    info.channels = checkedCount(channelPlanes * layout.samples, limits::channels, "channels");
    info.timepoints = checkedCount(lengths[TimeAxis], limits::timepoints, "timepoints");
    info.isColour = layout.isColour && channelPlanes == 1;
    planes.assign(checkedCount(slices * channelPlanes * info.timepoints, limits::planes, "planes"), {});
}

void Stack::applyCurve(std::function<double(double)> valueOf, std::string identity) {
    curve = {layout.type, std::move(valueOf), std::move(identity)};
    info.type = layout.type = ElementType::Float32;
    for (Plane& plane : planes) plane.plainAt = -1;
}

StackIndex Stack::shape() const {
    return {info.size.z, info.channels / layout.samples, info.timepoints};
}

std::size_t Stack::placeOf(StackIndex index) const {
    const StackIndex lengths = shape();
    return index[SliceAxis] + lengths[SliceAxis] * (index[ChannelAxis] + lengths[ChannelAxis] * index[TimeAxis]);
}

const Plane& Stack::planeOf(int z, FieldIndex field) const {
    return planes[placeOf({z, field.channel / layout.samples, field.timepoint})];
}

glm::dmat4 worldFromStored(int orientation) {
    const bool isTransposed = orientation >= 5;
    const int corner = (orientation - 1) % 4; // of the first pixel, clockwise from the top left
    const std::array isReversed{corner == 1 || corner == 2, corner == 2 || corner == 3};
    glm::dmat4 world(1);
    for (int stored = 0; stored < 2; ++stored) {
        const int axis = isTransposed ? 1 - stored : stored;
        world[stored] = glm::dvec4(0);
        world[stored][axis] = isReversed[axis] ? -1 : 1;
    }
    return world;
}

std::int64_t mostUnpackedBytes(std::int64_t storedBytes) {
    return limits::pictureUnquestionedBytes + cappedProduct(storedBytes + 1, limits::pictureCompression);
}

void requirePlausiblePicture(const InputFile& file, std::int64_t pixels) {
    if (pixels > mostUnpackedBytes(file.size()) / 4)
        throw file.damaged("its header promises more pixels than it can hold");
    if (pixels > limits::picturePixels)
        throw Error(file.subject() + " is over the limit of " + std::to_string(limits::picturePixels) +
                    " pixels; save it as TIFF");
}

Volume load(Stack stack, const OpenOptions& options) {
    VolumeInfo& info = stack.info;
    if (stack.lacksSliceSpacing && info.size.z > 1 && !options.slicesAreViews)
        info.warnings.push_back("it gives no distance between slices, so " +
                                (QString::number(info.spacing().z) + ' ' + info.unit.c_str()).trimmed().toStdString() +
                                " is assumed; correct the spacing if that is wrong");

    QStringList paths;
    for (const Plane& plane : stack.planes)
        if (!plane.isMissing()) paths.append(plane.path.key);
    noteFiles(info, paths);
    const bool hasGaps = std::ranges::any_of(stack.planes, &Plane::isMissing);
    if (hasGaps && options.slicesAreViews) return withMissingViews(decodedStack(stack, options), stack);
    if (hasGaps) fillGaps(stack);
    return decodedStack(stack, options);
}

} // namespace voxray
