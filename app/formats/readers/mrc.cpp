#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/bytes/widening.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

#include <QDir>

#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

namespace voxray {

Format mrcFormat();

namespace {

enum class MrcMode {
    Bytes = 0,
    Shorts = 1,
    Floats = 2,
    ComplexShorts = 3,
    ComplexFloats = 4,
    UnsignedShorts = 6,
    Halves = 12,
    Colours = 16,
    Nibbles = 101
};

/// MRC2014 (Cheng et al., 2015), with IMOD's additions.
struct MrcHeader : BinaryHeader {
    static constexpr qsizetype length = 1024;
    static constexpr int signedBytesFlag = 1;
    static constexpr int standardOriginFlag = 4;

    // These three are in the file's order of columns, rows and sections. All else is in the cell's order.
    glm::ivec3 size() const { return threeAt<qint32>(0); }
    glm::ivec3 start() const { return threeAt<qint32>(16); }
    glm::ivec3 cellAxes() const { return threeAt<qint32>(64); }

    MrcMode mode() const { return static_cast<MrcMode>(at<qint32>(12)); }
    glm::ivec3 intervals() const { return threeAt<qint32>(28); }
    glm::dvec3 cellEdges() const { return threeAt<float>(40); }
    glm::dvec3 cellAngles() const { return threeAt<float>(52); }
    float lowest() const { return at<float>(76); }
    float highest() const { return at<float>(80); }
    bool isVolumeStack() const { return at<qint32>(88) > 400 && at<qint32>(88) <= 630; }
    int extensionBytes() const { return at<qint32>(92); }
    bool isFromImod() const { return bytes.mid(152, 4) == (bigEndian ? "DOMI" : "IMOD"); }
    bool hasImodFlag(int flag) const { return (at<qint32>(156) & flag) != 0; }
    /// Headers from before the mark keep other things where the origin is now.
    bool hasMark() const { return bytes.mid(208, 3) == "MAP"; }
    glm::dvec3 origin() const { return hasMark() ? threeAt<float>(196) : glm::vec3(0); }

    bool isFromPriism() const { return !hasMark() && at<quint16>(96) == 0xc0a0; }
    bool hasPriismChannelsOrTime() const { return isFromPriism() && (at<qint16>(180) > 1 || at<qint16>(196) > 1); }
};

/// The machine stamp is often missing or wrong. Small numbers that are read the wrong way round become large.
MrcHeader inLikelierByteOrder(const QByteArray& bytes) {
    const auto magnitude = [&](bool bigEndian) {
        std::int64_t sum = 0;
        for (const int offset : {0, 4, 8, 12, 64, 68, 72})
            sum += std::abs(std::int64_t{BinaryHeader{bytes, bigEndian}.at<qint32>(offset)});
        return sum;
    };
    return {{bytes, magnitude(true) < magnitude(false)}};
}

bool isMrc(const MrcHeader& header, const StorePath& path) {
    const bool isNamed = QDir::match(mrcFormat().patterns, path.name());
    const bool isPlausible = header.at<quint32>(12) < 256 && glm::all(glm::greaterThan(header.size(), glm::ivec3(0)));
    return header.hasMark() ? isNamed || isPlausible : isNamed && isPlausible;
}

/// The standard has them signed, but many programs wrote them unsigned.
ElementType mrcByteType(const MrcHeader& header, VolumeInfo& info) {
    if (header.isFromImod())
        return header.hasImodFlag(MrcHeader::signedBytesFlag) ? ElementType::Int8 : ElementType::UInt8;
    if (!(header.lowest() >= 0 && header.highest() > 127 && header.highest() <= 255)) return ElementType::Int8;
    info.warnings.emplace_back("its header gives a maximum over 127, so its bytes are read as unsigned, "
                               "though MRC2014 has them signed");
    return ElementType::UInt8;
}

ElementType mrcType(const MrcHeader& header, VolumeInfo& info) {
    switch (header.mode()) {
    case MrcMode::Bytes: return mrcByteType(header, info);
    case MrcMode::Shorts: return ElementType::Int16;
    case MrcMode::UnsignedShorts: return ElementType::UInt16;
    case MrcMode::Floats:
    case MrcMode::Halves: return ElementType::Float32;
    case MrcMode::ComplexShorts:
    case MrcMode::ComplexFloats: return ElementType::Complex64;
    case MrcMode::Colours:
    case MrcMode::Nibbles: return ElementType::UInt8;
    }
    throw Error("its voxels are in MRC mode " + std::to_string(static_cast<int>(header.mode())) +
                ", which cannot be read; export it again in mode 2");
}

void describeMrcAxes(const MrcHeader& header, VolumeInfo& info) {
    if (header.hasPriismChannelsOrTime())
        throw Error("DeltaVision files with several wavelengths or timepoints cannot be read directly; "
                    "convert it with \"bioformats2raw FILE OUT.zarr\", and open OUT.zarr");
    info.size = checkedSize(header.size());
    info.isColour = header.mode() == MrcMode::Colours;
    info.channels = info.isColour ? 3 : 1;
    if (!header.isVolumeStack()) return;
    const int depth = header.intervals().z;
    if (depth < 1 || info.size.z % depth != 0)
        throw Error("its " + std::to_string(info.size.z) + " sections are no stack of volumes with " +
                    std::to_string(depth) + " each, as its header says; export it again");
    info.timepoints = limits::checkedCount(info.size.z / depth, limits::timepoints, "volumes");
    info.size.z = depth;
}

/// As crystallographers lay a cell: its first edge along x, and its second in the plane of x and y.
glm::dmat3 cellDirections(glm::dvec3 degrees, VolumeInfo& info) {
    if (degrees == glm::dvec3(90) || degrees == glm::dvec3(0)) return glm::dmat3(1);
    const glm::dvec3 cosines = glm::cos(glm::radians(degrees));
    const double sine = std::sin(glm::radians(degrees.z));
    const double y = (cosines.x - cosines.y * cosines.z) / sine;
    const glm::dmat3 directions({1, 0, 0}, {cosines.z, sine, 0},
                                {cosines.y, y, std::sqrt(1 - cosines.y * cosines.y - y * y)});
    if (sine > 0 && isUsable(glm::dmat4(directions))) return directions;
    info.warnings.emplace_back("its cell's angles describe no cell, so right angles are assumed");
    return glm::dmat3(1);
}

/// Along each edge of the cell.
glm::dvec3 cellSpacing(const MrcHeader& header, glm::ivec3 counts, VolumeInfo& info) {
    glm::dvec3 spacing;
    for (int edge = 0; edge < 3; ++edge)
        spacing[edge] =
            header.cellEdges()[edge] / (header.intervals()[edge] > 0 ? header.intervals()[edge] : counts[edge]);
    if (spacing == glm::dvec3(0)) return glm::dvec3(1);
    if (!header.isFromPriism()) info.unit = "Å";
    if (spacing.z != 0) return spacing;
    if (counts.z > 1) info.warnings.emplace_back("its header gives no spacing along z, so that along x is assumed");
    return {spacing.x, spacing.y, spacing.x};
}

void describeMrcPlacement(const MrcHeader& header, VolumeInfo& info) {
    glm::ivec3 edges = header.cellAxes();
    // IMOD's way to say that the rows run from the top down.
    const bool isFlipped = edges == glm::ivec3(1, -2, 3);
    const std::array stated{edges.x, edges.y, edges.z};
    if (!std::ranges::is_permutation(stated, std::array{1, 2, 3})) {
        if (!isFlipped) info.warnings.emplace_back("its header gives no order of axes, so x, y, z is assumed");
        edges = {1, 2, 3};
    }
    glm::ivec3 counts;
    glm::dmat4 cellFromVoxel(0);
    cellFromVoxel[3][3] = 1;
    for (int axis = 0; axis < 3; ++axis) {
        counts[edges[axis] - 1] = info.size[axis];
        cellFromVoxel[axis][edges[axis] - 1] = 1;
        cellFromVoxel[3][edges[axis] - 1] = header.start()[axis];
    }
    const glm::dmat4 worldFromCell(cellDirections(header.cellAngles(), info));
    info.worldFromVoxel = worldFromCell * alignedGrid(cellSpacing(header, counts, info)) * cellFromVoxel;

    // Microscopy's programs give an origin where those of crystallography give a first index.
    const bool isNegated = header.isFromImod() && !header.hasImodFlag(MrcHeader::standardOriginFlag);
    if (std::isnormal(glm::length(header.origin())))
        info.worldFromVoxel[3] = {isNegated ? -header.origin() : header.origin(), 1};
    if (isFlipped) {
        info.worldFromVoxel[3] += info.worldFromVoxel[1] * (info.size.y - 1.0);
        info.worldFromVoxel[1] *= -1;
    }
}

/// Nibbles or complex shorts.
Array readPackedMrcVoxels(MrcMode mode, VolumeInfo& info, const StoredVoxels& stored, const Progress& progress) {
    const std::int64_t bytes = byteCountOf(info);
    const Progress reading = stage(progress, 0, 0.7);
    const Progress widening = stage(progress, 0.7, 1);
    if (mode == MrcMode::Nibbles) {
        Array voxels =
            readNarrowVoxels(info, stored, info.type, bytes / info.size.x * ((info.size.x + 1) / 2), reading);
        widenNibbles(voxels, info.size.x, widening);
        return voxels;
    }
    Array voxels = readNarrowVoxels(info, stored, ElementType::Int16, bytes / 2, reading);
    widenShorts(voxels, widening);
    return voxels;
}

std::optional<Volume> readMrc(const StorePath& path, const OpenOptions& options) {
    const MrcHeader header = inLikelierByteOrder(firstBytes(path));
    if (!isMrc(header, path)) return std::nullopt;
    if (header.bytes.size() < MrcHeader::length) throw InputFile(path).truncated("it ends within the header");
    if (header.extensionBytes() < 0) throw InputFile(path).damaged("its extended header has a negative length");

    VolumeInfo info{.format = "mrc"};
    info.type = mrcType(header, info);
    describeMrcAxes(header, info);
    describeMrcPlacement(header, info);
    const StoredVoxels stored{.paths = {path},
                              .skippedBytes = MrcHeader::length + header.extensionBytes(),
                              .bigEndian = header.bigEndian,
                              .isHalfFloat = header.mode() == MrcMode::Halves};
    const VoxelStrides strides = interleavedStrides(info);
    if (header.mode() != MrcMode::Nibbles && header.mode() != MrcMode::ComplexShorts)
        return storedVolume(std::move(info), stored, strides, options);
    requireRoomFor(info, options);
    Array voxels = readPackedMrcVoxels(header.mode(), info, stored, options.progress);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

} // namespace

Format mrcFormat() {
    return {"MRC",
            {"*.mrc", "*.mrcs", "*.map", "*.ccp4", "*.rec", "*.st", "*.ali", "*.mrc.gz", "*.map.gz", "*.ccp4.gz",
             "*.mrc.bz2", "*.map.bz2"},
            readMrc};
}

} // namespace voxray
