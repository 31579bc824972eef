#include "app/formats/readers/dicom/segmentation.hpp"

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/dicom/frame_reader.hpp"
#include "app/formats/readers/dicom/layout.hpp"
#include "app/formats/readers/dicom/overlaps.hpp"
#include "app/formats/readers/dicom/spacing.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/computed_source.hpp"

#include <glm/matrix.hpp>

#include <atomic>

namespace voxray::dicom {
namespace {

/// It has its own copy of the description, so that it can be read later.
struct SegmentFile {
    explicit SegmentFile(Image described) : image(std::move(described)), reader(image) {}

    const Image image;
    FrameReader reader;
};

struct SegmentFrame {
    std::shared_ptr<SegmentFile> file;
    int frame = 0;
    int label = 0;
    glm::ivec2 corner{0}; ///< the voxel of its first pixel

    /// Calls `function` with the pixels of each row that is not all `blank`, and the index of its first in a plane.
    template <class Function> void forEachRow(int planeWidth, int blank, Function function) const {
        QByteArray pixels;
        try {
            pixels = file->reader.pixels(frame);
        } catch (const Error& error) {
            throw about(file->image.path, error);
        }
        const glm::ivec2 size = file->image.format.size;
        const auto visit = [&]<class Word>(const Word* first) {
            for (std::ptrdiff_t y = 0; y < size.y; ++y) {
                const std::span row(first + y * size.x, size.x);
                Word differences = 0;
                for (const Word word : row) differences |= static_cast<Word>(word ^ blank);
                if (differences != 0) function(row, static_cast<std::size_t>((corner.y + y) * planeWidth + corner.x));
            }
        };
        if (file->image.format.bitsAllocated > 8)
            visit(reinterpret_cast<const std::uint16_t*>(pixels.constData()));
        else
            visit(reinterpret_cast<const std::uint8_t*>(pixels.constData()));
    }
};

/// The frames of each plane that has any, by timepoint and z.
using SegmentPlanes = std::map<std::pair<int, int>, std::vector<SegmentFrame>>;

/// Calls `function` with each entry, on all cores.
template <class Function> void forEachPlane(const SegmentPlanes& planes, Function function, const Progress& progress) {
    std::vector<const SegmentPlanes::value_type*> entries;
    for (const auto& entry : planes) entries.push_back(&entry);
    forEachInParallel(
        entries.size(), [&](std::size_t at) { function(entries[at]->first, entries[at]->second); }, progress);
}

Coverage checkedCoverageOf(const Stack& stack, Notices& warnings) {
    const Slice& slice = stack.slice();
    const std::optional<double> stated = slice.depth() ? std::optional(std::abs(*slice.depth())) : std::nullopt;
    Coverage coverage = coverageOf(stack.heights(), stated);
    const bool hasNeighbours = std::ranges::adjacent_find(coverage.planes, [](auto below, auto above) {
                                   return below.second == above.first;
                               }) != coverage.planes.end();
    if (!coverage.isEven)
        warnings.emplace_back("its frames are unevenly spaced, so each fills the planes nearest to it");
    else if (slice.pitch && !isAbout(coverage.step, *stated))
        warnings.emplace_back(
            "its stated spacing between slices does not fit its frames' positions, which overrule it");
    else if (!slice.pitch && coverage.planes.size() > 1 && (!stated || !hasNeighbours) &&
             stack.placement == Placement::InPatient)
        warnings.push_back(std::string("it states no spacing between slices, so ") +
                           (stated ? "their thickness" : "the least distance between its frames") + " stands for it");
    return coverage;
}

/// Gives `info` the grid that holds all frames.
SegmentPlanes placeFrames(const Stack& stack, VolumeInfo& info) {
    const Coverage coverage = checkedCoverageOf(stack, info.warnings);
    const Member& first = stack.levels.front().front();
    const glm::dvec3 direction = straightDirectionOf(stack).value_or(stack.orientation.normal());
    info.worldFromVoxel = {glm::dvec4(stack.orientation.x * stack.pixelSpacing.x, 0),
                           glm::dvec4(stack.orientation.y * stack.pixelSpacing.y, 0),
                           glm::dvec4(direction * coverage.step, 0),
                           glm::dvec4(first.position + direction * (coverage.firstHeight - first.height), 1)};

    // Frames may be cropped, each to its own segment.
    const auto cornerOf = [&, voxelFromWorld = glm::inverse(info.worldFromVoxel)](const Member& member) {
        const glm::dvec2 corner = glm::round(glm::dvec2(voxelFromWorld * glm::dvec4(member.position, 1)));
        if (!(glm::length(corner) < 1024 + glm::length(glm::dvec2(stack.slice().size))))
            throw Error("its frames lie too far apart to be one volume; export it again");
        return glm::ivec2(corner);
    };
    glm::ivec2 low{0}, high{0};
    std::map<double, int> times;
    for (const std::vector<Member>& level : stack.levels)
        for (const Member& member : level) {
            low = glm::min(low, cornerOf(member));
            high = glm::max(high, cornerOf(member));
            times[member.slice->acquisitionKey.temporalIndex] = 0;
        }
    for (int time = 0; auto& [temporalIndex, index] : times) index = time++;
    info.timepoints = limits::checkedCount(std::ssize(times), limits::timepoints, "timepoints");
    info.size = {stack.slice().size + high - low, coverage.planes.back().second};
    info.worldFromVoxel[3] = info.worldFromVoxel * glm::dvec4(low, 0, 1);

    SegmentPlanes planes;
    std::map<const Image*, std::shared_ptr<SegmentFile>> files;
    for (std::size_t level = 0; level < stack.levels.size(); ++level)
        for (const Member& member : stack.levels[level]) {
            std::shared_ptr<SegmentFile>& file = files[member.image];
            if (!file) file = std::make_shared<SegmentFile>(*member.image);
            const AcquisitionKey& acquisitionKey = member.slice->acquisitionKey;
            for (int z = coverage.planes[level].first; z < coverage.planes[level].second; ++z)
                planes[{times[acquisitionKey.temporalIndex], z}].push_back(
                    {file, acquisitionKey.frame, member.slice->segment, cornerOf(member) - low});
        }
    return planes;
}

/// A segmentation's frames, and how they become voxels.
class SegmentPainter {
public:
    explicit SegmentPainter(const Stack& stack)
        : segments_(stack.image().segments), showsFractions_(stack.showsFractions), info_(outlineOf(stack)),
          planes_(placeFrames(stack, info_)) {}

    /// Many writers store plain masks as fractions.
    bool holdsFractions(const Progress& progress) const {
        if (segments_->type != SegmentationType::Fractional) return false;
        std::atomic<bool> found = false;
        const auto isPartial = [&](int stored) { return stored > 1 && stored < segments_->wholeFraction; };
        const auto search = [&](auto, const std::vector<SegmentFrame>& frames) {
            for (auto frame = frames.begin(); frame != frames.end() && !found; ++frame)
                frame->forEachRow(info_.size.x, 0, [&](auto row, std::size_t) {
                    if (std::ranges::any_of(row, isPartial)) found = true;
                });
        };
        forEachPlane(planes_, search, progress);
        return found;
    }

    /// Settles the channels, which takes a pass over the frames.
    const VolumeInfo& describe(const Progress& progress) {
        for (const auto& [place, frames] : planes_)
            for (const SegmentFrame& frame : frames) channelOfLabel_[frame.label] = 0;
        const bool isDeep = planes_.begin()->second.front().file->image.format.bitsAllocated > 8;
        const bool keepsStored = showsFractions_ || segments_->type == SegmentationType::LabelMap;
        const int highest = std::max(channelOfLabel_.rbegin()->first, keepsStored ? segments_->labelOfZero : 0);
        info_.type = (keepsStored && isDeep) || highest > 255 ? ElementType::UInt16 : ElementType::UInt8;
        if (showsFractions_)
            describeFractions();
        else
            describeLabels(progress);
        return info_;
    }

    /// Into a plane of zeros.
    void paint(const std::vector<SegmentFrame>& frames, int channel, std::byte* plane) const {
        for (const SegmentFrame& frame : frames) {
            if (channelOfLabel_.at(frame.label) != channel) continue;
            if (info_.type == ElementType::UInt16)
                paint(frame, reinterpret_cast<std::uint16_t*>(plane));
            else
                paint(frame, reinterpret_cast<std::uint8_t*>(plane));
        }
    }

    Array read(const VoxelBox& box) const {
        const VoxelStrides strides = planarStrides(info_);
        Array voxels(info_.type, shapeOf(box));
        const HostEdit<std::byte> edit = voxels.editBytes();
        forEachInParallel(box.size.z, [&](std::size_t z) {
            const auto frames = planes_.find({box.field.timepoint, box.origin.z + static_cast<int>(z)});
            if (frames == planes_.end()) return;
            Array plane(info_.type, {strides.z});
            paint(frames->second, box.field.channel, plane.editBytes().span().data());
            const Array part = boxOf(plane, strides, {{box.origin.x, box.origin.y, 0}, {box.size.x, box.size.y, 1}});
            std::ranges::copy(part.bytes(), &edit[z * part.bytes().size()]);
        });
        return voxels;
    }

    const SegmentPlanes& planes() const { return planes_; }

private:
    void describeFractions() {
        info_.rescale.slope = 1.0 / segments_->wholeFraction;
        info_.semantics.content = Content::Values;
        info_.channels = 0;
        for (auto& [label, channel] : channelOfLabel_) {
            channel = info_.channels++;
            const auto found = segments_->descriptions.find(label);
            const LabelDescription segment =
                found == segments_->descriptions.end() ? LabelDescription{} : found->second;
            info_.semantics.channels.push_back({segment.name, segment.colour, ValueRange{0, 1}});
        }
    }

    void describeLabels(const Progress& progress) {
        if (holdsFractions(stage(progress, 0, 0.5))) {
            threshold_ = (segments_->wholeFraction + 1) / 2;
            info_.warnings.emplace_back("its segments are fractions, and hold the voxels of one half or more",
                                        Remedy::SecondSeriesAlone);
        }
        for (const auto& [label, channel] : channelsApart(overlaps(stage(progress, 0.5, 1)))) {
            channelOfLabel_[label] = channel;
            info_.channels = std::max(info_.channels, channel + 1);
        }
        std::vector<LabelTable> tables(info_.channels);
        for (const auto& [label, description] : segments_->descriptions) {
            const auto found = channelOfLabel_.find(static_cast<int>(label.nearestDouble()));
            tables[found == channelOfLabel_.end() ? 0 : found->second][label] = description;
        }
        info_.semantics.content = Content::Labels;
        for (const LabelTable& table : tables)
            info_.semantics.channels.push_back(
                {.labels = table.empty() ? nullptr : std::make_shared<const LabelTable>(table)});
    }

    /// The header's own word on this is often "undefined", and a wrong one would lose voxels.
    Overlaps overlaps(const Progress& progress) const {
        Overlaps all;
        std::mutex mutex;
        const auto search = [&](auto, const std::vector<SegmentFrame>& frames) {
            if (frames.size() == 1 || segments_->type == SegmentationType::LabelMap) return;
            OverlapFinder finder(planarStrides(info_).z);
            const auto isInside = [&](int stored) { return stored >= threshold_; };
            for (const SegmentFrame& frame : frames)
                frame.forEachRow(info_.size.x, 0, [&](auto row, std::size_t first) {
                    for (auto end = row.begin(); end != row.end();) {
                        const auto begin = std::find_if(end, row.end(), isInside);
                        end = std::find_if_not(begin, row.end(), isInside);
                        finder.add(frame.label, first + (begin - row.begin()), end - begin);
                    }
                });
            const std::scoped_lock lock(mutex);
            for (const auto& [label, others] : finder.overlaps()) all[label].insert(others.begin(), others.end());
        };
        forEachPlane(planes_, search, progress);
        return all;
    }

    template <class Voxel> void paint(const SegmentFrame& frame, Voxel* plane) const {
        const auto paintAs = [&](int blank, auto voxelOf) {
            frame.forEachRow(info_.size.x, blank, [&](auto row, std::size_t first) {
                std::transform(row.begin(), row.end(), plane + first, plane + first, [&](int stored, Voxel before) {
                    return std::max(static_cast<Voxel>(voxelOf(stored)), before);
                });
            });
        };
        if (showsFractions_)
            paintAs(0, [](int stored) { return stored; });
        else if (segments_->type == SegmentationType::LabelMap)
            paintAs(segments_->labelOfZero, [&](int stored) { return segments_->labelOf(stored); });
        else
            paintAs(0, [&](int stored) { return stored >= threshold_ ? frame.label : 0; });
    }

    std::shared_ptr<const Segments> segments_;
    bool showsFractions_;
    VolumeInfo info_;
    SegmentPlanes planes_;
    int threshold_ = 1; ///< the least stored number that is within a segment
    std::map<int, int> channelOfLabel_;
};

} // namespace

bool holdsFractions(const Stack& stack) {
    const std::shared_ptr<const Segments>& segments = stack.image().segments;
    return segments && segments->type == SegmentationType::Fractional && SegmentPainter(stack).holdsFractions({});
}

Volume readSegmentation(const Stack& stack, const OpenOptions& options) {
    const auto painter = std::make_shared<SegmentPainter>(stack);
    VolumeInfo info = painter->describe(stage(options.progress, 0, 0.5));
    noteFiles(info, stack.paths());
    if (mustStream(info, options)) {
        const auto read = std::bind_front(&SegmentPainter::read, painter);
        return streamedVolume({{computedVolume(info, read), {info.size.x, info.size.y, 1}}}, options);
    }
    Array voxels = allocateVoxels(info);
    {
        const HostEdit<std::byte> edit = voxels.editBytes();
        const VoxelStrides strides = planarStrides(info);
        const auto paint = [&](std::pair<int, int> place, const std::vector<SegmentFrame>& frames) {
            for (int channel = 0; channel < info.channels; ++channel) {
                const std::size_t first = strides.offsetOf({0, 0, place.second}, {channel, place.first});
                painter->paint(frames, channel, &edit[first * sizeInBytes(info.type)]);
            }
        };
        forEachPlane(painter->planes(), paint, stage(options.progress, 0.5, 1));
    }
    return volumeInMemory(info, std::move(voxels));
}

} // namespace voxray::dicom
