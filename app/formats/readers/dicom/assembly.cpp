#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/readers/dicom/frame_reader.hpp"
#include "app/formats/readers/dicom/layout.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

namespace voxray::dicom {
namespace {

/// Like `withElementType`, for the types that DICOM has.
template <class Function> void withPixelType(ElementType type, Function function) {
    withElementType(type, [&]<class T>(T zero) {
        if constexpr (std::is_floating_point_v<T> || (std::is_integral_v<T> && sizeof(T) <= 4)) function(zero);
    });
}

/// What stands where nothing was measured. Only colours have no such value, and are black there.
template <class T> T gapValueOf(const Layout& layout) {
    if (layout.padding) return static_cast<T>(layout.padding->low);
    return layout.info.isColour ? T{} : std::numeric_limits<T>::quiet_NaN();
}

/// Copies a slice out of its frame into a plane of the volume.
template <class Stored, class Voxel, class Convert>
void copySlice(std::span<const Stored> frame, const PlacedSlice& placed, Voxel* plane, Voxel gap, Convert convert) {
    const Slice& slice = *placed.slice;
    const std::ptrdiff_t channels = placed.image->format.channels();
    const auto offsetOf = [&](glm::ivec2 pixel, std::ptrdiff_t width) {
        return (pixel.y * width + pixel.x) * channels;
    };
    if (placed.shift != glm::ivec2(0)) std::fill_n(plane, channels * slice.size.x * slice.size.y, gap);

    const glm::ivec2 begin = glm::max(placed.shift, 0), end = glm::min(slice.size + placed.shift, slice.size);
    for (glm::ivec2 voxel = begin; voxel.y < end.y; ++voxel.y) {
        const Stored* const row =
            frame.data() + offsetOf(voxel - placed.shift + slice.corner, placed.image->format.size.x);
        std::transform(row, row + (end.x - begin.x) * channels, plane + offsetOf(voxel, slice.size.x), convert);
    }
}

void store(const QByteArray& pixels, const PlacedSlice& placed, const Layout& layout, std::byte* plane) {
    withPixelType(placed.image->format.channelType(), [&]<class Stored>(Stored) {
        const std::span frame(reinterpret_cast<const Stored*>(pixels.constData()), pixels.size() / sizeof(Stored));
        const auto storeValues = [&]<class Value>(Value* values) {
            const Value gap = gapValueOf<Value>(layout);
            const ValueRange padding = placed.image->padding.value_or(ValueRange{});
            copySlice(frame, placed, values, gap, [&, scale = placed.slice->values](Stored stored) {
                return holds(padding, stored) ? gap : static_cast<Value>(scale.valueOf(stored));
            });
        };
        if (!layout.holdsTrueValues)
            copySlice(frame, placed, reinterpret_cast<Stored*>(plane), gapValueOf<Stored>(layout),
                      [](Stored stored) { return stored; });
        else if (layout.info.type == ElementType::Float32)
            storeValues(reinterpret_cast<float*>(plane));
        else
            storeValues(reinterpret_cast<double*>(plane));
    });
}

struct FrameJob {
    std::shared_ptr<FrameReader> reader; ///< shared by a file's frames, and let go with the last
    std::vector<std::pair<const PlacedSlice*, std::byte*>> planes;
};

/// The slices of each timepoint go to its first planes, one after another.
std::vector<FrameJob> jobsOf(const Layout& layout, std::byte* voxels) {
    const VoxelStrides strides = interleavedStrides(layout.info);
    std::map<const Image*, std::map<int, FrameJob>> byFile;
    for (std::size_t time = 0; time < layout.timepoints.size(); ++time)
        for (std::size_t z = 0; const PlacedSlice& placed : layout.timepoints[time])
            byFile[placed.image][placed.slice->acquisitionKey.frame].planes.emplace_back(
                &placed, voxels + (time * strides.timepoint + z++ * strides.z) * sizeInBytes(layout.info.type));

    std::vector<FrameJob> jobs;
    for (auto& [image, frames] : byFile) {
        const auto reader = std::make_shared<FrameReader>(*image);
        for (auto& [frame, job] : frames) jobs.push_back({reader, std::move(job.planes)});
    }
    return jobs;
}

void run(const FrameJob& job, const Layout& layout) {
    const PlacedSlice& first = *job.planes.front().first;
    try {
        const QByteArray pixels = job.reader->pixels(first.slice->acquisitionKey.frame);
        for (const auto& [placed, plane] : job.planes) store(pixels, *placed, layout, plane);
    } catch (const Error& error) {
        throw about(first.image->path, error);
    }
}

/// Moves one row of each slice from where it was read to where it belongs, and fills the planes between. Working across
/// the slices lets this happen in place.
template <class T> void spreadRow(const Layout& layout, const std::vector<PlacedSlice>& slices, T* firstRow) {
    const ValueRange padding = layout.padding.value_or(ValueRange{});
    const auto isGap = [&](double value) { return std::isnan(value) || holds(padding, value); };
    const VoxelStrides strides = interleavedStrides(layout.info);
    std::vector<T> rows(slices.size() * strides.y);
    for (std::size_t index = 0; index < slices.size(); ++index)
        std::copy_n(firstRow + index * strides.z, strides.y, rows.data() + index * strides.y);

    std::size_t index = 0;
    for (int z = 0; z < layout.info.size.z; ++z) {
        while (index + 2 < slices.size() && slices[index + 1].z <= z) ++index;
        const double fromBelow = z - slices[index].z, toAbove = slices[index + 1].z - z;
        const T *const below = rows.data() + index * strides.y, *const above = below + strides.y;
        T* const row = firstRow + z * strides.z;
        const double nearest = std::min(fromBelow, toAbove);
        const bool isHole = slices[index].precedesHole;
        if (nearest <= (isHole ? 0.5 : 0)) {
            std::copy_n(fromBelow < toAbove ? below : above, strides.y, row);
        } else if (isHole) {
            std::fill_n(row, strides.y, gapValueOf<T>(layout));
        } else {
            std::transform(below, below + strides.y, above, row, [&](double low, double high) {
                const double exact = low + (high - low) * fromBelow / (fromBelow + toAbove);
                const double value = std::is_integral_v<T> ? std::round(exact) : exact;
                // Padding is neither blended into values nor made of them.
                const bool blends = !isGap(low) && !isGap(high) && !isGap(value);
                return static_cast<T>(blends ? value : fromBelow < toAbove ? low : high);
            });
        }
    }
}

bool areInPlace(const std::vector<PlacedSlice>& slices) {
    return std::ranges::all_of(slices,
                               [&](const PlacedSlice& placed) { return placed.z == double(&placed - slices.data()); });
}

void spreadSlices(const Layout& layout, std::byte* voxels, const Progress& progress) {
    const VoxelStrides strides = interleavedStrides(layout.info);
    for (std::size_t time = 0; time < layout.timepoints.size(); ++time) {
        const std::vector<PlacedSlice>& slices = layout.timepoints[time];
        if (areInPlace(slices)) continue;
        withPixelType(layout.info.type, [&]<class T>(T) {
            T* const first = reinterpret_cast<T*>(voxels) + time * strides.timepoint;
            forEachInParallel(
                layout.info.size.y, [&](std::size_t y) { spreadRow(layout, slices, first + y * strides.y); },
                partOf(progress, time, layout.timepoints.size()));
        });
    }
}

/// Evenly spaced slices that are decoded when they are read. It has its own copies of their descriptions.
class SlicesOnDisk {
public:
    explicit SlicesOnDisk(Layout layout) : layout_(std::move(layout)) {
        for (std::vector<PlacedSlice>& slices : layout_.timepoints) {
            for (PlacedSlice& placed : slices) {
                placed.image = &images_.try_emplace(placed.image, *placed.image).first->second;
                placed.slice = &slices_.emplace_back(*placed.slice);
            }
        }
    }

    Array read(const VoxelBox& box) const {
        const VolumeInfo& info = layout_.info;
        const VoxelStrides strides = interleavedStrides(info);
        const std::span slices = std::span(layout_.timepoints[box.field.timepoint]).subspan(box.origin.z, box.size.z);
        std::map<const Image*, std::shared_ptr<FrameReader>> readers;
        for (const PlacedSlice& placed : slices)
            if (!readers.contains(placed.image)) readers[placed.image] = readerOf(*placed.image);

        Array voxels(info.type, shapeOf(box));
        const HostEdit<std::byte> edit = voxels.editBytes();
        forEachInParallel(slices.size(), [&](std::size_t z) {
            Array plane(info.type, {strides.z});
            run({readers.at(slices[z].image), {{&slices[z], plane.editBytes().span().data()}}}, layout_);
            const Array part = boxOf(
                plane, strides, {{box.origin.x, box.origin.y, 0}, {box.size.x, box.size.y, 1}, {box.field.channel}});
            std::ranges::copy(part.bytes(), &edit[z * part.bytes().size()]);
        });
        return voxels;
    }

    QStringList filesOf(const VoxelBox& box) const {
        QStringList paths;
        for (const PlacedSlice& placed :
             std::span(layout_.timepoints[box.field.timepoint]).subspan(box.origin.z, box.size.z))
            paths.append(placed.image->path.key);
        paths.removeDuplicates();
        return paths;
    }

private:
    /// The last one is kept, or each box would parse a file of many frames anew.
    std::shared_ptr<FrameReader> readerOf(const Image& image) const {
        const std::scoped_lock lock(mutex_);
        if (std::exchange(lastImage_, &image) != &image) lastReader_ = std::make_shared<FrameReader>(image);
        return lastReader_;
    }

    Layout layout_;
    std::map<const Image*, Image> images_;
    std::deque<Slice> slices_;
    mutable std::mutex mutex_; ///< guards the members below
    mutable const Image* lastImage_ = nullptr;
    mutable std::shared_ptr<FrameReader> lastReader_;
};

} // namespace

Volume assemble(const Layout& layout, const OpenOptions& options) {
    const Progress& progress = options.progress;
    VolumeInfo info = layout.info;
    QStringList paths;
    for (const std::vector<PlacedSlice>& slices : layout.timepoints)
        for (const PlacedSlice& placed : slices) paths.append(placed.image->path.key);
    noteFiles(info, paths);
    if (mustStream(info, options) && std::ranges::all_of(layout.timepoints, areInPlace)) {
        const auto slices = std::make_shared<const SlicesOnDisk>(layout);
        return streamedVolume({{.volume = computedVolume(info, std::bind_front(&SlicesOnDisk::read, slices)),
                                .chunkShape = {info.size.x, info.size.y, 1},
                                .filesOf = std::bind_front(&SlicesOnDisk::filesOf, slices)}},
                              options);
    }
    requireRoomFor(info, options);
    Array voxels = allocateVoxels(info);
    {
        const HostEdit<std::byte> edit = voxels.editBytes();
        std::vector<FrameJob> jobs = jobsOf(layout, edit.span().data());
        forEachInParallel(
            jobs.size(), [&](std::size_t index) { run(std::exchange(jobs[index], {}), layout); },
            stage(progress, 0, 0.9));
        spreadSlices(layout, edit.span().data(), stage(progress, 0.9, 1));
    }
    return volumeInMemory(info, std::move(voxels), interleavedStrides(info));
}

} // namespace voxray::dicom
