// Zeiss (Xradia) publishes no specification. Names, signs and axes are those of DXchange and CIL.
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/scans/compound_file.hpp"
#include "app/formats/scans/scan_formats.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "app/formats/text.hpp"
#include "compute/volume/memory_source.hpp"

namespace voxray {
namespace {

using ZeissFile = std::shared_ptr<const CompoundFile>;

/// The first so many, or none if it has fewer.
template <class T> std::vector<T> zeissNumbers(const ZeissFile& file, const QString& name, std::int64_t count) {
    if (file->sizeOf(name).value_or(0) < count * static_cast<std::int64_t>(sizeof(T))) return {};
    std::vector<T> numbers(count);
    file->read(name, 0, std::as_writable_bytes(std::span(numbers)));
    return numbers;
}

template <class T> std::optional<T> zeissNumber(const ZeissFile& file, const QString& name) {
    const std::vector<T> numbers = zeissNumbers<T>(file, name, 1);
    return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

std::optional<double> zeissLength(const ZeissFile& file, const QString& name) {
    const double length = std::abs(zeissNumber<float>(file, name).value_or(0));
    return length > 1e-9 && length < 1e9 ? std::optional(length) : std::nullopt;
}

/// Null for another program's container.
ZeissFile openZeiss(const StorePath& path) {
    if (!isCompoundFile(path)) return nullptr;
    const auto file = std::make_shared<const CompoundFile>(path);
    return file->sizeOf("ImageInfo/ImageWidth") ? file : nullptr;
}

bool holdsZeissViews(const ZeissFile& file) {
    return file && zeissNumber<std::int32_t>(file, "ImageInfo/AcquisitionMode").value_or(0) == 0 &&
           zeissNumber<std::int32_t>(file, "ImageInfo/NoOfImages") > 1 && file->sizeOf("ImageInfo/Angles");
}

QString zeissFrameName(int frame) {
    return QString("ImageData%1/Image%2").arg(frame / 100 + 1).arg(frame + 1);
}

/// Frames of the file's size. Their type shows in their length, where the file does not state it.
Volume zeissFrames(const StorePath& path, const ZeissFile& file, int count, const std::function<QString(int)>& nameOf) {
    const auto extentOf = [&](const char* name, const char* what) {
        return limits::checkedCount(zeissNumber<std::int32_t>(file, name).value_or(0), limits::axisLength, what);
    };
    VolumeInfo info{
        .format = "txrm",
        .size = {extentOf("ImageInfo/ImageWidth", "columns"), extentOf("ImageInfo/ImageHeight", "rows"), count}};
    const std::int64_t pixels = static_cast<std::int64_t>(info.size.x) * info.size.y,
                       bytes = file->sizeOf(nameOf(0)).value_or(0);
    if (bytes != pixels && bytes != 2 * pixels && bytes != 4 * pixels)
        throw Error("its " + inQuotes(nameOf(0)) +
                    " is missing, compressed or of another size than it says; export it again");
    info.type = bytes == pixels ? ElementType::UInt8 : bytes == 2 * pixels ? ElementType::UInt16 : ElementType::Float32;
    for (int frame = 1; frame < count; ++frame)
        if (file->sizeOf(nameOf(frame)) != bytes)
            throw Error("its " + inQuotes(nameOf(frame)) + " is missing or cut off; copy it again");
    noteFiles(info, {path.key});
    const std::int64_t rowBytes = bytes / info.size.y;
    const auto read = [=](int frame, int firstRow, std::span<std::byte> into) {
        file->read(nameOf(frame), firstRow * rowBytes, into);
    };
    return slicesOnDisk(
        volumeOfRows(info, read), [key = path.key](int) { return key; }, path.store);
}

Volume zeissImages(const StorePath& path, const ZeissFile& file) {
    const std::int32_t type = zeissNumber<std::int32_t>(file, "ImageInfo/DataType").value_or(0);
    if (type != 3 && type != 5 && type != 10) // bytes, unsigned shorts, floats
        throw Error("its pixels are of Zeiss's type " + std::to_string(type) +
                    ", which cannot be read; export it as TIFF");
    // A scan that was stopped has fewer than were planned.
    const std::int32_t planned = zeissNumber<std::int32_t>(file, "ImageInfo/NoOfImages").value_or(1),
                       taken = zeissNumber<std::int32_t>(file, "ImageInfo/ImagesTaken").value_or(0);
    return zeissFrames(path, file,
                       limits::checkedCount(taken > 0 ? std::min(planned, taken) : planned, limits::planes, "images"),
                       zeissFrameName);
}

/// One picture of the open beam, or several, which are taken to be spread evenly over the scan.
std::vector<FlatSeries> zeissFlats(const StorePath& path, const ZeissFile& file, int views) {
    const auto frameAt = [&](const QString& name) { return zeissFrames(path, file, 1, [=](int) { return name; }); };
    const auto several = [](std::size_t index) { return QString("MultiReferenceData/Image%1").arg(index + 1); };
    std::vector<FlatSeries> flats;
    while (std::ssize(flats) <= views && file->sizeOf(several(flats.size())))
        flats.push_back({frameAt(several(flats.size()))});
    for (std::size_t at = 1; at < flats.size(); ++at)
        flats[at].view = (views - 1) * static_cast<double>(at) / static_cast<double>(flats.size() - 1);
    if (flats.empty() && file->sizeOf("ReferenceData/Image")) flats.push_back({frameAt("ReferenceData/Image")});
    return flats;
}

std::optional<StoredScan> openTxrm(const StorePath& path, const OpenOptions& /*options*/) {
    const ZeissFile file = openZeiss(path);
    if (!holdsZeissViews(file)) return std::nullopt;
    // Rows are stored from the bottom up.
    StoredScan scan{.projections = zeissImages(path, file), .isFlipped = {false, true}};
    scan.projections.info.semantics.unit = "counts";
    const int views = scan.projections.info.size.z;
    scan.flats = zeissFlats(path, file, views);
    // They are the stage's, so the source goes the other way round the object.
    for (const float angle : zeissNumbers<float>(file, "ImageInfo/Angles", views)) scan.degrees.push_back(-angle);
    if (scan.degrees.empty()) scan.noteOnAngles = "it lists fewer angles than images";
    if (const std::optional<double> micrometres = zeissLength(file, "ImageInfo/PixelSize"))
        scan.pixelAtAxisMm = glm::dvec2(*micrometres / 1000);
    // The microscopes with X-ray lenses have parallel rays.
    if (zeissNumber<std::int32_t>(file, "ImageInfo/XrayGeometry").value_or(1) == 1) {
        scan.sourceToAxisMm = zeissLength(file, "ImageInfo/StoRADistance");
        scan.axisToDetectorMm = zeissLength(file, "ImageInfo/DtoRADistance");
    }
    // By which each picture must be moved, to undo the stage's dithering and the source's drift.
    const std::vector<float> across = zeissNumbers<float>(file, "Alignment/X-Shifts", views),
                             down = zeissNumbers<float>(file, "Alignment/Y-Shifts", views);
    for (std::size_t view = 0; view < std::min(across.size(), down.size()); ++view)
        scan.shifts.emplace_back(-across[view], -down[view]);
    return scan;
}

std::optional<Volume> readZeissVolume(const StorePath& path, const OpenOptions& options) {
    const ZeissFile file = openZeiss(path);
    if (!file) return std::nullopt;
    Volume frames = zeissImages(path, file);
    if (const std::optional<double> micrometres = zeissLength(file, "ImageInfo/PixelSize")) {
        frames.info.worldFromVoxel = alignedGrid(glm::dvec3(*micrometres));
        frames.info.unit = "um";
    }
    if (options.staysOnDisk) return frames;
    if (mustStream(frames.info, options)) return streamedVolume({{frames, {frames.info.size.x, 1, 1}}}, options);
    Array voxels(frames.info.type, {frames.info.voxelCount()});
    const std::size_t bytes = frames.info.fieldBytes() / frames.info.size.z;
    for (int frame = 0; frame < frames.info.size.z; ++frame) {
        report(options.progress, static_cast<double>(frame) / frames.info.size.z);
        readRows(frames, frame, 0, voxels.editBytes().span().subspan(frame * bytes, bytes));
    }
    return volumeInMemory(frames.info, std::move(voxels));
}

} // namespace

ScanFormat txrmScanFormat() {
    return {[](const StorePath& file) { return holdsZeissViews(openZeiss(file)); }, openTxrm};
}

Format txrmFormat() {
    return {"Zeiss TXRM", {"*.txrm", "*.txm", "*.xrm"}, readZeissVolume};
}

} // namespace voxray
