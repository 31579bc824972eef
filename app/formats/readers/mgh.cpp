#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/bytes/gzip.hpp"
#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/mgh_trailer.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

#include <QDir>

#include <glm/geometric.hpp>

#include <bit>

namespace voxray {

Format mghFormat();

namespace {

/// FreeSurfer's header, which is always big-endian.
struct MghHeader : BinaryHeader {
    static constexpr qsizetype length = 284;

    /// The two bytes in the middle may hold a code for what the voxels mean.
    bool hasVersion() const { return (at<quint32>(0) & 0xff0000ff) == 1; }
    bool holdsLabels() const { return at<quint16>(1) == 1; }
    glm::ivec3 size() const { return threeAt<qint32>(4); }
    int frames() const { return at<qint32>(16); }
    int typeCode() const { return at<qint32>(20); }
    bool hasPlacement() const { return at<qint16>(28) > 0; }
    glm::dvec3 spacing() const { return threeAt<float>(30); }
    glm::dmat3 rasDirections() const { return {threeAt<float>(42), threeAt<float>(54), threeAt<float>(66)}; }
    glm::dvec3 rasCentre() const { return threeAt<float>(78); }

    /// The version alone is too weak a mark for a file with another name.
    bool hasUnitDirections() const {
        const auto isUnit = [&](int axis) { return std::abs(glm::length(rasDirections()[axis]) - 1) < 1e-3; };
        return isUnit(0) && isUnit(1) && isUnit(2);
    }
};

ElementType mghType(int code) {
    switch (code) {
    case 0: return ElementType::UInt8;
    case 1: return ElementType::Int32;
    case 3: return ElementType::Float32;
    case 4: return ElementType::Int16;
    case 10: return ElementType::UInt16;
    default:
        throw Error("its voxels are of MGH type " + std::to_string(code) +
                    ", which cannot be read; convert it with \"mri_convert -odt float\"");
    }
}

void describeMghPlacement(const MghHeader& header, VolumeInfo& info) {
    info.hasOrientation = header.hasPlacement();
    info.unit = "mm";
    if (info.hasOrientation) info.space = ReferenceSpace::Scanner;
    glm::dmat4 rasFromVoxel({-1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1});
    if (info.hasOrientation) {
        rasFromVoxel = placedGrid(info.size, header.spacing(), header.rasDirections(), header.rasCentre());
    } else {
        info.warnings.emplace_back("its header gives no orientation, so coronal slices are assumed, as in FreeSurfer; "
                                   "check left and right");
    }
    // FreeSurfer's centre is at size / 2, half a voxel past the true one.
    rasFromVoxel[3] = rasFromVoxel * glm::dvec4(glm::dvec3(info.size) / -2.0, 1);
    info.worldFromVoxel = *lpsFromAnatomical("ras") * rasFromVoxel;
}

QByteArray readMghTrailer(const StorePath& path, std::int64_t start, const Progress& progress) {
    InputFile file(path);
    const Encoding encoding = compressionOf(file);
    if (encoding == Encoding::Raw) {
        file.seek(start);
        return file.read(std::min(file.bytesLeft(), limits::textHeaderBytes));
    }
    const std::unique_ptr<ByteStream> stream = decoder(file, encoding);
    discard(*stream, start, progress);
    QByteArray trailer(limits::textHeaderBytes, Qt::Uninitialized);
    return trailer.left(static_cast<qsizetype>(stream->read(std::as_writable_bytes(std::span(trailer)))));
}

/// Reads the trailer as if it were further voxels, so that the file is unpacked only once. That may cost its last three
/// bytes, which at most hold a transparency. Nothing unless the gzip file states how long it is.
std::optional<Volume> readMgzAtOnce(VolumeInfo info, const StoredVoxels& stored, const Progress& progress) {
    InputFile file(stored.paths.front());
    if (!isAtGzip(file)) return std::nullopt;
    const std::int64_t bytes = byteCountOf(info), width = static_cast<std::int64_t>(sizeInBytes(info.type));
    const std::int64_t whole = statedGzipLength(file) - MghHeader::length;
    if (whole < bytes || whole > bytes + limits::textHeaderBytes || whole / width > std::numeric_limits<int>::max())
        return std::nullopt;
    VolumeInfo row{.type = info.type, .size = {whole / width, 1, 1}};
    const Array all = readVoxels(row, stored, progress);
    const std::span<const std::byte> rest = all.bytes().subspan(bytes);
    QByteArray trailer(reinterpret_cast<const char*>(rest.data()), std::ssize(rest));
    if (std::endian::native == std::endian::little) swapBytes(std::as_writable_bytes(std::span(trailer)), info.type);
    describeMghTrailer(trailer, info);
    return volumeInMemory(std::move(info), all.view(0, {static_cast<std::size_t>(bytes / width)}));
}

std::optional<Volume> readMgh(const StorePath& path, const OpenOptions& options) {
    const MghHeader header{{firstBytes(path), true}};
    const bool isNamed = QDir::match(mghFormat().patterns, path.name());
    if (!header.hasVersion() || !(isNamed || header.hasUnitDirections())) return std::nullopt;
    if (header.bytes.size() < MghHeader::length) throw InputFile(path).truncated("it ends within the header");

    VolumeInfo info{.format = "mgh", .type = mghType(header.typeCode()), .size = checkedSize(header.size())};
    info.timepoints = limits::checkedCount(header.frames(), limits::timepoints, "frames");
    describeMghPlacement(header, info);
    const StoredVoxels stored{
        .paths = {path}, .skippedBytes = MghHeader::length, .bigEndian = true, .hasTrailer = true};
    if (header.holdsLabels()) info.semantics.content = Content::Labels;
    if (!mustStream(info, options))
        if (std::optional<Volume> volume = readMgzAtOnce(info, stored, options.progress)) return volume;
    const std::int64_t end = MghHeader::length + checkedByteCountOf(info);
    describeMghTrailer(readMghTrailer(path, end, stage(options.progress, 0, 0)), info);
    return storedVolume(info, stored, planarStrides(info), options);
}

} // namespace

Format mghFormat() {
    return {"MGH", {"*.mgh", "*.mgz", "*.mgh.gz"}, readMgh};
}

} // namespace voxray
