#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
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

/// Lays the axes along x, y and z. The position is kept only if they were there already.
void alignForTiff(VolumeInfo& info) {
    glm::dmat4 aligned = alignedGrid(info.spacing());
    bool isAligned = true;
    for (int axis = 0; axis < 3; ++axis)
        isAligned &= glm::distance(aligned[axis], info.worldFromVoxel[axis]) <= 1e-6 * aligned[axis][axis];
    if (isAligned) {
        aligned[3] = info.worldFromVoxel[3];
        if (info.hasOrientation)
            info.warnings.emplace_back("TIFF cannot hold the anatomical orientation, so the axes are only x, y and z");
    } else {
        const bool isMirrored = glm::determinant(info.worldFromVoxel) < 0;
        info.warnings.push_back(
            std::string("TIFF cannot hold orientation or shear, so the axes are laid along x, y and z from 0") +
            (isMirrored ? ", which shows a mirror image" : "") + "; NIfTI and NRRD keep them");
    }
    info.worldFromVoxel = aligned;
}

TiffTags omeTagsFor(Volume& volume, bool asksForBigTiff) {
    convertUnit(volume.info, "OME-TIFF", {"km", "m", "cm", "mm", "µm", "nm", "Å"});
    return {volume.info, omeDescription(volume.info), glm::dvec2(1), asksForBigTiff};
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
    TiffTags tags(info, imageJDescription(info), 1.0 / pixel, asksForBigTiff);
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
        volume.info.warnings.emplace_back("OME-TIFF has no type for 64-bit integers, so they are written as float64");
        volume = retyped(volume, ElementType::Float64, stage(writing, 0, share));
        writing = stage(writing, share, 1);
    }
    alignForTiff(volume.info);
    const TiffTags tags = (isOme ? omeTagsFor : imageJTagsFor)(volume, asksForBigTiff);
    if (tags.pageCount() > limits::planes)
        throw Error("it would have " + std::to_string(tags.pageCount()) + " pages, over the limit of " +
                    std::to_string(limits::planes) + "; crop the volume, or choose another format");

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
