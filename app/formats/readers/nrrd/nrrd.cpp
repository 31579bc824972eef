#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/format.hpp"
#include "app/formats/open_volume.hpp"
#include "app/formats/readers/nrrd/nrrd_axes.hpp"
#include "app/formats/readers/nrrd/nrrd_files.hpp"
#include "app/formats/readers/nrrd/nrrd_slicer.hpp"
#include "app/formats/semantic_keys.hpp"
#include "app/formats/text.hpp"

namespace voxray {
namespace {

ElementType typeOf(const NrrdHeader& header) {
    const HeaderField& field = header.require("type");
    const std::optional<ElementType> type = elementTypeFromName(field.value);
    if (!type) throw field.unsupported("use a type such as uint8, int16 or float");
    return *type;
}

Encoding encodingOf(const NrrdHeader& header) {
    const HeaderField& field = header.require("encoding");
    const QString name = keyword(field.value);
    if (name == "raw") return Encoding::Raw;
    if (name == "gzip" || name == "gz") return Encoding::Gzip;
    if (name == "bzip2" || name == "bz2") return Encoding::Bzip2;
    if (name == "ascii" || name == "text" || name == "txt") return Encoding::Decimal;
    if (name == "hex") return Encoding::Hex;
    throw field.unsupported("use raw, gzip, bzip2, ascii or hex");
}

bool isBigEndian(const NrrdHeader& header, VolumeInfo& info) {
    const HeaderField* const field = header.find("endian");
    if (!field) {
        info.warnings.emplace_back("its header has no \"endian:\" line, so little-endian is assumed");
        return false;
    }
    return field->saysBigEndian();
}

StoredVoxels nrrdStorageOf(const NrrdHeader& header, const StorePath& path, const std::vector<std::int64_t>& sizes,
                           VolumeInfo& info) {
    StoredVoxels stored{.encoding = encodingOf(header)};
    if (sizeInBytes(info.type) > 1 && stored.encoding != Encoding::Decimal)
        stored.bigEndian = isBigEndian(header, info);
    if (const HeaderField* const field = header.find("lineskip")) stored.skippedLines = field->integer(field->value, 0);
    if (const HeaderField* const field = header.find("byteskip")) {
        const std::int64_t count = field->integer(field->value, -1);
        stored.isAtEnd = count == -1;
        stored.skippedBytes = std::max<std::int64_t>(count, 0);
        if (stored.isAtEnd && (stored.encoding == Encoding::Decimal || stored.encoding == Encoding::Hex))
            throw field->wrong("is -1, which has no meaning for text", "use \"line skip\" instead");
    }

    if (header.find("datafile")) {
        stored.paths = nrrdDataFiles(header, path, sizes, info.warnings);
        stored.role = FileRole::Data;
        return stored;
    }
    InputFile file(path);
    file.seek(header.length);
    if (file.bytesLeft() == 0)
        throw Error("it ends after its header, and names no data file; add a \"data file:\" line, or copy the file "
                    "again if it is truncated");
    stored.paths = {path};
    stored.start = header.length;
    if (stored.skippedLines == 0 && stored.skippedBytes == 0)
        stored.start += strayLineEnds(file, *stored.encoding, byteCountOf(info));
    return stored;
}

void describeNrrdSemantics(const NrrdHeader& header, VolumeInfo& info) {
    readSemanticKeys([&](const QString& key) { return header.keys.value(key); }, info);
    if (const HeaderField* const unit = header.find("sampleunits"))
        info.semantics.unit = printable(QString(unit->value).remove('"').toStdString());
    if (info.semantics.content != Content::Values && !info.isColour && !isComplex(info.type))
        describeSlicerSegments(header, info);
}

std::optional<Volume> readNrrd(const StorePath& path, const OpenOptions& options) {
    if (!beginsLikeNrrd(firstBytes(path))) return std::nullopt;
    if (InputFile file(path); isCompressed(compressionOf(file)))
        throw Error("this NRRD file was compressed as a whole, header and all; unpack it first");

    const NrrdHeader header = readNrrdHeader(path);
    VolumeInfo info{.format = "nrrd", .type = typeOf(header), .warnings = header.warnings};
    const std::vector<std::int64_t> sizes = nrrdSizes(header, info);
    const VoxelStrides strides = describeNrrdAxes(header, sizes, info);
    describeNrrdSemantics(header, info);
    const StoredVoxels stored = nrrdStorageOf(header, path, sizes, info);
    return storedVolume(std::move(info), stored, strides, options);
}

} // namespace

Format nrrdFormat() {
    return {"NRRD", {"*.nrrd", "*.nhdr"}, readNrrd};
}

} // namespace voxray
