#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/tiff/voxray_record.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/tiff_descriptions.hpp"
#include "app/formats/writers/tiff_tags.hpp"
#include "app/formats/writers/voxel_stream.hpp"
#include "compute/error.hpp"
#include "compute/volume/derived.hpp"

#include <QFileInfo>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace voxray {
namespace {

void warnOfOwnDirections(VolumeInfo& info) {
    const glm::dmat4 stated = gridWithoutDirections(info);
    bool isAligned = stated[3] == info.worldFromVoxel[3];
    for (int axis = 0; axis < 3; ++axis)
        isAligned &= glm::distance(stated[axis], info.worldFromVoxel[axis]) <= 1e-6 * stated[axis][axis];
    if (isAligned && !info.hasOrientation) return;
    const bool isMirrored = glm::determinant(info.worldFromVoxel) < 0;
    info.warnings.push_back(std::string("TIFF has no place for orientation, so only Voxray will read it back; other "
                                        "programs lay the axes along x, y and z") +
                            (isMirrored ? ", which shows a mirror image" : ""));
}

/// With Voxray's record of all that the description lacks.
FirstPageTags firstPageTagsFor(const VolumeInfo& info, QByteArray (*describe)(const VolumeInfo&)) {
    VolumeInfo stated = info;
    stated.worldFromVoxel = gridWithoutDirections(info);
    const QByteArray description = describe(stated);
    return {description, voxrayRecordOf(info, description)};
}

TiffTags omeTagsFor(Volume& volume, bool asksForBigTiff) {
    convertUnit(volume.info, "OME-TIFF", {"km", "m", "cm", "mm", "µm", "nm", "Å"});
    return {volume.info, firstPageTagsFor(volume.info, omeDescription), glm::dvec2(1), asksForBigTiff};
}

/// In float64, the neighbours of an id past 2^53 would become the same label.
void requireExactIds(const Volume& volume) {
    const VolumeInfo& info = volume.info;
    const auto isExact = [](auto id) { return LabelId(id).isDouble(); };
    for (int field = 0; field < info.fieldCount(); ++field)
        for (const VoxelBox& box : slabsOf(info, {field % info.channels, field / info.channels}))
            if (const Array slab = volume.source->read(box);
                !(info.type == ElementType::Int64 ? std::ranges::all_of(slab.read<std::int64_t>(), isExact)
                                                  : std::ranges::all_of(slab.read<std::uint64_t>(), isExact)))
                throw Error(
                    "OME-TIFF has no type that holds these 64-bit label ids exactly; leave .ome out of the name");
}

bool imageJReads(const VolumeInfo& info) {
    using enum ElementType;
    if (info.isColour) return info.type == UInt8;
    return std::ranges::count(std::array{UInt8, UInt16, Int16, UInt32, Int32, Float32}, info.type) > 0;
}

TiffTags imageJTagsFor(Volume& volume, bool asksForBigTiff) {
    VolumeInfo& info = volume.info;
    constexpr double mostPixelsPerUnit = 4e9; // as a fraction of 32-bit numbers
    const glm::dvec2 pixel = info.spacing();
    if (std::max({pixel.x, pixel.y, 1 / pixel.x, 1 / pixel.y}) > mostPixelsPerUnit)
        throw Error("TIFF's resolution tags cannot hold such a spacing; end the name in .ome.tif");
    FirstPageTags first = firstPageTagsFor(info, imageJDescription);
    ImageJMetadata metadata = imageJMetadataFor(info);
    // The table of a single channel is where ImageJ itself puts it.
    if (metadata.luts.size() == 1 && (info.type == ElementType::UInt8 || info.type == ElementType::UInt16))
        first.colourMap = planesOfPalette<quint16>(std::exchange(metadata.luts, {}).front());
    first.imageJ = imageJTagValuesOf(metadata);
    TiffTags tags(info, std::move(first), 1.0 / pixel, asksForBigTiff);
    if (!imageJReads(info))
        info.warnings.push_back("ImageJ may not show " + std::string(nameOf(info.type)) +
                                (info.isColour ? " colours" : " values") +
                                " correctly; if it is to read the file, choose another type");
    if (tags.isBigTiff() && !asksForBigTiff)
        info.warnings.emplace_back("past 4 GB the file is a BigTIFF, which ImageJ opens only through Bio-Formats");
    return tags;
}

/// Through channels, then slices, then time.
void writeTiffPlanes(const Volume& volume, OutputFile& file, const Progress& progress) {
    const VolumeInfo& info = volume.info;
    if (info.isColour || info.channels == 1)
        return streamVoxels(
            volume, VoxelOrder::ChannelsFirst, [&](auto bytes) { file.write(bytes); }, progress);
    constexpr std::size_t slabBytes = std::size_t{8} << 20;
    const std::size_t planeBytes = sizeInBytes(info.type) * info.size.x * info.size.y;
    double slicesDone = 0;
    for (int timepoint = 0; timepoint < info.timepoints; ++timepoint)
        for (VoxelBox box : slabsOf(info, {0, timepoint}, slabBytes / sizeInBytes(info.type) / info.channels)) {
            std::vector<Array> slabs;
            for (; box.field.channel < info.channels; ++box.field.channel) slabs.push_back(volume.source->read(box));
            for (int z = 0; z < box.size.z; ++z)
                for (const Array& slab : slabs) file.write(slab.bytes().subspan(z * planeBytes, planeBytes));
            report(progress, (slicesDone += box.size.z) / info.size.z / info.timepoints);
        }
}

void writeTiff(Volume& volume, const QString& path, const Progress& progress) {
    OutputFile file(path);
    const bool isOme = QFileInfo(path).completeBaseName().endsWith(".ome", Qt::CaseInsensitive);
    const bool asksForBigTiff = path.endsWith(".btf", Qt::CaseInsensitive);
    Progress writing = applyRescale(volume, "TIFF", progress);
    if (isOme && (volume.info.type == ElementType::Int64 || volume.info.type == ElementType::UInt64)) {
        constexpr double share = 0.1;
        if (volume.info.semantics.content == Content::Labels) requireExactIds(volume);
        volume.info.warnings.emplace_back("OME-TIFF has no type for 64-bit integers, so they are written as float64");
        volume = retyped(volume, ElementType::Float64, stage(writing, 0, share));
        writing = stage(writing, share, 1);
    }
    warnOfOwnDirections(volume.info);
    const VolumeInfo& info = volume.info;
    if (const qint64 pages = qint64{info.size.z} * info.timepoints * (info.isColour ? 1 : info.channels);
        pages > limits::planes)
        throw Error("it would have " + std::to_string(pages) + " pages, over the limit of " +
                    std::to_string(limits::planes) + "; crop the volume, or choose another format");
    const TiffTags tags = (isOme ? omeTagsFor : imageJTagsFor)(volume, asksForBigTiff);

    const auto writeTags = [&](const QByteArray& bytes) { file.write(std::as_bytes(std::span(bytes))); };
    writeTags(tags.start());
    writeTiffPlanes(volume, file, writing);
    for (std::uint64_t page = 1; page < tags.pageCount(); ++page) writeTags(tags.ofFurtherPage(page));
    file.commit();
}

} // namespace

Writer tiffWriter() {
    return {"TIFF", {".tif", ".tiff", ".ome.tif", ".btf"}, writeTiff};
}

} // namespace voxray
