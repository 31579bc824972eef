#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/arrays/array_levels.hpp"
#include "app/formats/readers/hdf5/hdf5_dataset.hpp"
#include "app/formats/readers/hdf5/hdf5_file.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <cstring>

namespace voxray {
namespace {

/// The unit of reading: whole chunks, so that none is decoded twice, and enough of them to fill a few megabytes.
Extents tileShapeOf(const Hdf5Object& dataset, const Extents& shape) {
    // The library keeps kilobytes of notes on each chunk of a request.
    constexpr std::int64_t mostChunks = 512, wantedBytes = 4 << 20;
    const bool isChunked = !dataset.chunkShape.empty();
    Extents tile = isChunked ? dataset.chunkShape : Extents(shape.size(), 1);
    std::int64_t room = wantedBytes / static_cast<std::int64_t>(sizeInBytes(dataset.type)) / productOf(tile);
    if (isChunked) room = std::min(room, mostChunks);
    for (std::size_t axis = shape.size(); axis-- > 0 && room > 1;) {
        const std::int64_t repeats = std::min(room, (shape[axis] + tile[axis] - 1) / tile[axis]);
        tile[axis] *= repeats;
        room /= repeats;
    }
    return tile;
}

/// Packs runs of voxels into messages, each run behind its place in the volume.
class RunSender {
public:
    struct Header {
        std::size_t offset = 0;
        std::size_t length = 0;
    };

    explicit RunSender(const MessageSink& send) : send_(send) {}

    void add(std::size_t offset, std::span<const char> bytes) {
        for (std::size_t done = 0; done < bytes.size(); done += chunkBytes) {
            const Header header{offset + done, std::min(chunkBytes, bytes.size() - done)};
            message_.append(reinterpret_cast<const char*>(&header), sizeof header);
            message_.append(&bytes[done], static_cast<qsizetype>(header.length));
            if (message_.size() >= static_cast<qsizetype>(chunkBytes)) flush();
        }
    }

    void flush() {
        send_(message_);
        message_.resize(0);
    }

private:
    const MessageSink& send_;
    QByteArray message_;
};

/// Returns the number of bytes placed. Trusts nothing, since the library may have overwritten the sender's memory.
std::size_t placeRuns(std::span<const char> message, std::span<std::byte> voxels) {
    std::size_t placed = 0;
    for (RunSender::Header header; message.size() >= sizeof header; placed += header.length) {
        std::memcpy(&header, message.data(), sizeof header);
        message = message.subspan(sizeof header);
        if (header.length > std::min(message.size(), voxels.size()) || header.offset > voxels.size() - header.length)
            break;
        std::memcpy(voxels.data() + header.offset, message.data(), header.length);
        message = message.subspan(header.length);
    }
    return placed;
}

void sendDataset(Hdf5Links& links, const Hdf5VoxelsRequest::Dataset& object, const ArrayBox& box, std::size_t firstByte,
                 RunSender& sender) {
    const Hdf5Dataset dataset(links, links.follow(links.root(), object.path));
    const Hdf5Handle stored = dataset.space();
    const bool isScalar = dataset.shape().empty();
    const Hdf5Handle type = memoryTypeOf(object.type, dataset.storedType());
    const std::size_t elementBytes = sizeInBytes(object.type);
    const Tiling tiles(box, object.tileShape);
    std::vector<char> bytes;
    for (std::int64_t index = 0; index < tiles.count(); ++index) {
        const ArrayBox tile = overlapOf(tiles.cell(index), box);
        const std::vector<hsize_t> origin(tile.origin.begin(), tile.origin.end());
        const std::vector<hsize_t> size(tile.size.begin(), tile.size.end());
        const Hdf5Handle inMemory(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
        // The library leaves the place of a missing chunk as it is if the dataset has no fill value.
        bytes.assign(productOf(tile.size) * elementBytes, 0);
        if (!isScalar)
            checked(H5Sselect_hyperslab(stored, H5S_SELECT_SET, origin.data(), nullptr, size.data(), nullptr));
        dataset.read(type, inMemory, stored, bytes.data());
        forEachSharedRun(tile, box, [&](std::int64_t from, std::int64_t to, std::int64_t count) {
            sender.add(firstByte + to * elementBytes, {&bytes[from * elementBytes], count * elementBytes});
        });
        sender.flush();
    }
}

void checkDataset(const Hdf5Object& dataset, const Extents& shape, ElementType type) {
    dataset.requireReadable();
    if (dataset.type != type || !std::ranges::equal(dataset.shape, shape, std::greater_equal()))
        throw Error(dataset.subject() + " is smaller than the image, or of another type; export the file again");
}

/// The box of each dataset, one after the other.
void readBoxes(Hdf5Worker& worker, std::span<const Hdf5Object> datasets, const ArrayBox& box, Array& voxels,
               const Progress& progress) {
    const HostEdit<std::byte> edit = voxels.editBytes();
    const std::size_t total = edit.span().size();
    const auto elementBytes = static_cast<std::int64_t>(sizeInBytes(voxels.type()));
    std::chrono::seconds timeLimit = hdf5TimeLimit;
    for (const Hdf5Object& dataset : datasets) {
        if (dataset.chunkShape.empty()) continue;
        constexpr std::int64_t slowestBytesPerSecond = 4'000'000;
        const std::chrono::seconds decoding(productOf(dataset.chunkShape) * elementBytes / slowestBytesPerSecond);
        timeLimit = std::max(timeLimit, hdf5TimeLimit + decoding);
    }

    Hdf5VoxelsRequest request{.box = box};
    for (const Hdf5Object& dataset : datasets)
        request.datasets.append(
            {dataset.path, dataset.hasFalseSign ? ElementType::Int16 : dataset.type, tileShapeOf(dataset, box.size)});
    std::size_t placed = 0;
    const auto receive = [&](const QByteArray& message) { placed += placeRuns(message, edit.span()); };
    const auto wait = [&] { report(progress, static_cast<double>(placed) / static_cast<double>(total)); };
    worker.ask(request, receive, wait, timeLimit);
    if (placed != total) throw Error("the file is damaged: not all its voxels can be read; copy or export it again");
}

/// Each read opens the file again, so it should be worth a few megabytes.
glm::ivec3 streamingChunkShapeOf(const Hdf5Object& dataset, const std::vector<AxisRole>& roles, const VolumeInfo& info,
                                 std::size_t memoryLimit) {
    const std::size_t wanted =
        std::min<std::size_t>(4 << 20, MemoryShares(memoryLimit).decodedChunks / 16) / sizeInBytes(info.type);
    glm::ivec3 chunkShape = dataset.chunkShape.empty() ? glm::ivec3(8) : spatialPartOf(dataset.chunkShape, roles);
    while (2 * voxelsIn({.size = glm::min(chunkShape, info.size)}) <= wanted &&
           glm::any(glm::lessThan(chunkShape, info.size)))
        chunkShape[std::ranges::min(std::array{0, 1, 2}, {}, [&](int axis) {
            return chunkShape[axis] < info.size[axis] ? chunkShape[axis] : INT_MAX;
        })] *= 2;
    return chunkShape;
}

} // namespace

void answerHdf5(const QByteArray& encodedPath, const Hdf5VoxelsRequest& request, const MessageSink& send) {
    Hdf5Links links(encodedPath);
    RunSender sender(send);
    std::size_t firstByte = 0;
    for (const Hdf5VoxelsRequest::Dataset& dataset : request.datasets) {
        try {
            sendDataset(links, dataset, request.box, firstByte, sender);
        } catch (const MissingLinkTarget& error) {
            throw Error(Hdf5Object{dataset.path}.subject() + ' ' + error.what());
        }
        firstByte += productOf(request.box.size) * sizeInBytes(dataset.type);
    }
}

std::vector<double> readHdf5Numbers(const Hdf5Outline& outline, const Hdf5Object& dataset, const Extents& shape) {
    dataset.requireReadable();
    const std::int64_t count = productOf(shape);
    if (shape.empty() || count == 0 || count > limits::timepoints || isComplex(dataset.type)) return {};
    std::vector<Hdf5Object> converted{dataset};
    converted.front().type = ElementType::Float64;
    const Array numbers =
        readHdf5Voxels(outline, converted, shape, {.type = ElementType::Float64, .size = {count, 1, 1}}, {});
    const std::span<const double> values = numbers.read<double>();
    return {values.begin(), values.end()};
}

Array readHdf5Voxels(const Hdf5Outline& outline, const std::vector<Hdf5Object>& datasets, const Extents& shape,
                     const VolumeInfo& info, const Progress& progress) {
    for (const Hdf5Object& dataset : datasets) checkDataset(dataset, shape, info.type);
    Array voxels = allocateVoxels(info);
    for (const Hdf5Object& dataset : datasets)
        if (!dataset.chunkShape.empty())
            checkChunking(wholeOf(shape), dataset.chunkShape, static_cast<std::int64_t>(sizeInBytes(info.type)),
                          limits::chunks);
    readBoxes(*outline.worker, datasets, wholeOf(shape), voxels, progress);
    return voxels;
}

VoxelsOnDisk hdf5OnDisk(const Hdf5Outline& outline, const std::vector<Hdf5Object>& datasets, const Extents& shape,
                        const std::vector<AxisRole>& roles, const VolumeInfo& info, const OpenOptions& options) {
    for (const Hdf5Object& dataset : datasets) {
        checkDataset(dataset, shape, info.type);
        if (!dataset.chunkShape.empty()) requireStreamableChunks(shape, dataset.chunkShape, info.type, options);
    }
    const auto read = [=, worker = outline.worker, type = info.type, channels = info.channels](const VoxelBox& box) {
        const Hdf5Object& dataset =
            datasets[datasets.size() == 1 ? 0 : box.field.timepoint * channels + box.field.channel];
        const ArrayBox wanted = arrayBoxOf(box, roles);
        Array stored(type, {voxelsIn(box)});
        readBoxes(*worker, {&dataset, 1}, wanted, stored, {});
        return boxOf(stored, stridesOf(wanted.size, roles), {.size = box.size});
    };
    return {computedVolume(info, read),
            streamingChunkShapeOf(datasets.front(), roles, info, options.allowance.memoryBytes)};
}

} // namespace voxray
