#include "app/formats/limits.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/dicom_seg_header.hpp"
#include "app/formats/writers/output_file.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/label_map.hpp"
#include "compute/volume/label_runs.hpp"
#include "compute/volume/nearest_labels.hpp"

namespace voxray {
namespace dicom {
namespace {

using RunsByLabel = std::map<LabelId, std::vector<PixelRun>>;

/// Of the labels above 0 in one plane.
RunsByLabel runsInPlane(const Array& plane, glm::ivec2 size) {
    RunsByLabel runs;
    withElementType(plane.type(), [&]<class T>(T) {
        for (int y = 0; y < size.y; ++y)
            forEachRun(plane.read<T>().subspan(static_cast<std::size_t>(y) * size.x, size.x),
                       [&](T id, int first, int end) {
                           if (realValue(id) > 0) runs[labelIdOf(id, {}, 0)].push_back({y, first, end});
                       });
    });
    return runs;
}

/// By label, and then by channel.
std::vector<WrittenSegment> segmentsOn(const SourceSeries& series, const Volume& labels, const Progress& progress) {
    std::map<std::pair<LabelId, int>, WrittenSegment> found;
    const glm::ivec3 size = series.gridOf(0).size;
    for (int channel = 0; channel < labels.info.channels; ++channel) {
        std::vector<RunsByLabel> planes(series.sliceCount());
        const auto search = [&](std::size_t level) {
            const Volume plane = nearestLabelsOn(series.gridOf(level), labels);
            planes[level] = runsInPlane(plane.source->read({.size = size, .field = {channel}}), size);
        };
        forEachInParallel(planes.size(), search, partOf(progress, channel, labels.info.channels));
        for (std::size_t level = 0; level < planes.size(); ++level)
            for (auto& [label, runs] : planes[level]) found[{label, channel}].pixels[level] = std::move(runs);
    }
    std::vector<WrittenSegment> segments;
    for (auto& [key, segment] : found) {
        segment.label = key.first;
        const std::shared_ptr<const LabelTable> table = labels.info.semantics.channel(key.second).labels;
        if (table && table->contains(segment.label)) segment.description = table->at(segment.label);
        segments.push_back(std::move(segment));
    }
    return segments;
}

/// An even number. One frame's bits go on where the last one's end, also within a byte.
std::uint32_t checkedPixelBytesOf(std::span<const WrittenSegment> segments, std::uint64_t frameBits) {
    if (segments.empty()) throw Error("no label lies within the series; check that it is the right one");
    std::uint64_t frames = 0;
    for (const WrittenSegment& segment : segments) frames += segment.pixels.size();
    const std::uint64_t bytes = (frames * frameBits + 15) / 16 * 2;
    if (segments.size() > 65535 || frames > limits::dicomSegFrames ||
        bytes >= std::numeric_limits<std::uint32_t>::max())
        throw Error("these labels are too many for DICOM SEG, which takes a frame for each in each slice; choose "
                    "another format");
    return static_cast<std::uint32_t>(bytes);
}

void writeFrames(OutputFile& file, std::span<const WrittenSegment> segments, glm::ivec2 size, std::uint32_t pixelBytes,
                 const Progress& progress) {
    std::uint64_t written = 0;
    std::size_t firstBit = 0;
    std::vector<std::byte> bytes;
    for (const WrittenSegment& segment : segments)
        for (const auto& [level, runs] : segment.pixels) {
            const std::size_t endBit = firstBit + static_cast<std::size_t>(size.x) * size.y;
            bytes.resize(endBit / 8 + 1);
            for (const auto& [y, first, end] : runs) {
                const std::size_t row = firstBit + static_cast<std::size_t>(y) * size.x;
                for (std::size_t bit = row + first; bit < row + end; ++bit) bytes[bit / 8] |= std::byte{1} << bit % 8;
            }
            file.write(std::span(bytes).first(endBit / 8));
            written += endBit / 8;
            bytes.erase(bytes.begin(), bytes.end() - 1);
            firstBit = endBit % 8;
            report(progress, static_cast<double>(written) / pixelBytes);
        }
    bytes.resize(pixelBytes - written);
    file.write(bytes);
}

void writeSegmentation(Volume& labels, const SourceImage& source, const QString& path, const Progress& progress) {
    if (labels.info.timepoints > 1)
        throw Error("DICOM SEG is written of one timepoint; take one with time(a, N) first");
    const SourceSeries series(source, labels.info, stage(progress, 0, 0.2));
    if (std::ranges::any_of(series.imagePaths(), [&](const QString& image) { return isSameFile(image, path); }))
        throw Error("not written, since it would replace one of the images; choose another name");
    labels = withoutRescale(labels, stage(progress, 0.2, 0.2));
    labels.info = inSpaceOf(series.grid(), source, labels.info);
    warnOfRegridding(series.grid(), labels, stage(progress, 0.2, 0.3));

    const std::vector<WrittenSegment> segments = segmentsOn(series, labels, stage(progress, 0.3, 0.7));
    const glm::ivec2 size = series.grid().size;
    const std::uint32_t pixelBytes = checkedPixelBytesOf(segments, std::uint64_t{1} * size.x * size.y);
    Notices& warnings = labels.info.warnings;
    for (std::size_t number = 0; const WrittenSegment& segment : segments) {
        if (segment.label == LabelId(++number)) continue;
        warnings.emplace_back(
            "DICOM SEG counts its segments from 1, so the labels keep their order and names, but not their numbers");
        break;
    }

    OutputFile file(path);
    const QByteArray header = segmentationHeaderOf(segments, series, labels.info.channels > 1, pixelBytes, warnings);
    file.write(std::as_bytes(std::span(header)));
    writeFrames(file, segments, size, pixelBytes, stage(progress, 0.8, 1));
    file.commit();
}

} // namespace
} // namespace dicom

Writer dicomSegWriter() {
    return {.name = "DICOM SEG", .suffixes = {".dcm"}, .writeOnImage = dicom::writeSegmentation};
}

} // namespace voxray
