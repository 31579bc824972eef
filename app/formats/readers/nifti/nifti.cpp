#include "app/formats/bytes/file_search.hpp"
#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/data_files.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/open_volume.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/nifti/caret_extension.hpp"
#include "app/formats/readers/nifti/nifti_header.hpp"
#include "app/formats/readers/nifti/spm_matrix.hpp"
#include "app/formats/text.hpp"
#include "app/formats/time_step.hpp"
#include "compute/volume/memory_source.hpp"

#include <QRegularExpression>

#include <glm/geometric.hpp>
#include <nifti1.h>

namespace voxray {
namespace {

struct VoxelType {
    int code;
    ElementType element;
    int components = 1;
};

VoxelType voxelTypeOf(int datatype) {
    constexpr VoxelType types[] = {
        {DT_UINT8, ElementType::UInt8},         {DT_INT8, ElementType::Int8},
        {DT_UINT16, ElementType::UInt16},       {DT_INT16, ElementType::Int16},
        {DT_UINT32, ElementType::UInt32},       {DT_INT32, ElementType::Int32},
        {DT_UINT64, ElementType::UInt64},       {DT_INT64, ElementType::Int64},
        {DT_FLOAT32, ElementType::Float32},     {DT_FLOAT64, ElementType::Float64},
        {DT_COMPLEX64, ElementType::Complex64}, {DT_COMPLEX128, ElementType::Complex128},
        {DT_RGB24, ElementType::UInt8, 3},      {DT_RGBA32, ElementType::UInt8, 4},
    };
    for (const VoxelType& type : types)
        if (type.code == datatype) return type;
    const std::string name = datatype == DT_BINARY                                  ? "single bits"
                             : datatype == DT_FLOAT128 || datatype == DT_COMPLEX256 ? "128-bit floats"
                                                                                    : "an unknown type";
    throw Error("its voxels are of " + name + " (datatype " + std::to_string(datatype) +
                "), which cannot be read; export them as integers or floats");
}

/// Sets the counts of voxels, timepoints and channels, which are stored in that order unless the voxels are colours.
VoxelStrides describeAxes(const NiftiHeader& header, int components, VolumeInfo& info) {
    const std::int64_t rank = header.dim[0];
    if (rank < 1 || rank > 7)
        throw Error("its header is damaged: it gives " + std::to_string(rank) + " dimensions; export the volume again");
    std::array<std::int64_t, 8> lengths{};
    lengths.fill(1);
    for (int axis = 1; axis <= rank; ++axis) {
        if (axis > 2 && header.dim[axis] == 0) {
            info.warnings.push_back("its dimension " + std::to_string(axis) + " has length 0, which is taken as 1");
        } else {
            lengths[axis] = limits::checkedCount(header.dim[axis], limits::axisLength, "voxels along an axis");
        }
    }
    info.size = glm::ivec3(lengths[1], lengths[2], lengths[3]);
    info.timepoints = limits::checkedCount(lengths[4], limits::timepoints, "timepoints");
    const std::int64_t fields = limits::cappedProduct(lengths[5] * lengths[6], lengths[7]);
    if (fields > 1 && components > 1)
        throw Error("it has a fifth dimension of colour voxels, which cannot be shown; export each part on its own");
    info.channels = limits::checkedCount(components > 1 ? components : fields, limits::channels, "channels");

    VoxelStrides strides{.x = static_cast<std::size_t>(components)};
    strides.y = strides.x * info.size.x;
    strides.z = strides.y * info.size.y;
    strides.timepoint = strides.z * info.size.z;
    strides.channel = components > 1 ? 1 : strides.timepoint * info.timepoints;
    return strides;
}

void describeRescale(const NiftiHeader& header, VolumeInfo& info) {
    if (!std::isnormal(header.slope)) return;
    info.rescale = {header.slope, header.intercept};
    if (!std::isfinite(header.intercept)) {
        info.rescale.intercept = 0;
        info.warnings.emplace_back("its scl_inter is not a number, and is taken as 0");
    }
    // Complex voxels show as magnitudes, to which only the slope's size carries over.
    if (isComplex(info.type)) {
        if (info.rescale.intercept != 0) info.warnings.emplace_back("its scl_inter is not applied to complex voxels");
        if (header.slope < 0) info.warnings.emplace_back("its scl_slope is applied to complex voxels without its sign");
        info.rescale = {std::abs(header.slope), 0};
    }
}

bool agree(const glm::dmat4& sform, const glm::dmat4& qform) {
    // A quaternion of floats is only this precise near a half turn.
    constexpr double turn = 2e-3;
    constexpr double shiftInVoxels = 0.05;
    for (int axis = 0; axis < 3; ++axis)
        if (glm::distance(sform[axis], qform[axis]) > turn * glm::length(sform[axis])) return false;
    return glm::distance(sform[3], qform[3]) <= shiftInVoxels * glm::length(sform[0]);
}

void describePlacement(const NiftiHeader& header, VolumeInfo& info) {
    std::optional<glm::dmat4> sform = header.sform;
    std::optional<glm::dmat4> qform = header.qform;
    if (sform && info.size.z == 1 && (*sform)[0] != glm::dvec4(0)) sform = withAllAxes(*sform);
    const auto dropIfUnusable = [&](std::optional<glm::dmat4>& form, const std::string& name) {
        if (!form || isUsable(*form)) return;
        info.warnings.push_back("its " + name + " describes no volume, and is ignored");
        form.reset();
    };
    dropIfUnusable(sform, "sform");
    dropIfUnusable(qform, "qform");
    if (sform && qform && !agree(*sform, *qform)) {
        const bool isMirrored = glm::determinant(*sform) * glm::determinant(*qform) < 0;
        info.warnings.push_back(std::string("its sform and qform ") +
                                (isMirrored ? "are mirror images, so left and right are in doubt" : "differ") +
                                "; the sform is used");
    }

    info.unit = lengthUnit(header.unit).symbol;
    info.hasOrientation = (sform || qform) && !header.disownsOrientation;
    info.worldFromVoxel =
        sform || qform ? *lpsFromAnatomical("ras") * (sform ? *sform : *qform) : alignedGrid(spacingOf(header));
    if (info.hasOrientation) info.space = sform ? header.sformSpace : header.qformSpace;
    if (sform) return;
    for (int axis = 0; axis < 3; ++axis) {
        const double stated = header.pixdim[axis + 1];
        const double used = spacingOf(header)[axis];
        if (info.size[axis] > 1 && stated != used)
            info.warnings.push_back(QString("its spacing along %1 is %2, which is taken as %3")
                                        .arg(QString("xyz"[axis]), QString::number(stated), QString::number(used))
                                        .toStdString());
    }
}

/// Analyze itself says nothing reliable of the body, but SPM's additions do.
NiftiHeader placedAsInSpm(NiftiHeader header, const StorePath& stem) {
    if (header.version != NiftiHeader::Version::Analyze) return header;
    if (const std::optional<StorePath> path = FileSearch().find(stem.withKey(stem.key + ".mat"));
        path && path->isFile())
        header.sform = readSpmMatrix(*path);
    if (header.sform || header.spmOrigin == glm::ivec3(0)) return header;
    glm::dmat4& sform = header.sform.emplace(alignedGrid(spacingOf(header) * glm::dvec3(-1, 1, 1)));
    sform[3] = sform * glm::dvec4(1 - header.spmOrigin, 1);
    header.warnings.emplace_back("Analyze does not say which side is left, so x is taken to run leftwards, as in SPM");
    return header;
}

void describeNiftiSemantics(const NiftiHeader& header, VolumeInfo& info) {
    Semantics& semantics = info.semantics;
    semantics.intent = header.intent;
    semantics.unit = header.valueUnit;
    const int code = header.intent.code;
    if (code == NIFTI_INTENT_LABEL || code == NIFTI_INTENT_NEURONAME) {
        if (!info.isColour && !isComplex(info.type)) semantics.content = Content::Labels;
    } else if ((code >= NIFTI_FIRST_STATCODE && code <= NIFTI_LAST_STATCODE) || code == NIFTI_INTENT_ESTIMATE ||
               code == NIFTI_INTENT_SYMMATRIX || code == NIFTI_INTENT_DISPVECT) {
        semantics.content = Content::Values;
    }
    if (header.displayRange.width() > 0 && !info.isColour)
        semantics.channels.assign(info.channels, {.displayRange = header.displayRange});
    if (semantics.content != Content::Values && !info.isColour && !isComplex(info.type))
        describeCaretLabels({header.extensions, header.bigEndian}, info);
    describeTimeStep(header.timeStep, header.timeUnit, info);
}

std::int64_t voxelOffsetOf(const NiftiHeader& header, bool isOneFile, VolumeInfo& info) {
    // Four bytes after the header say whether extensions follow.
    const std::int64_t least = isOneFile ? header.length + 4 : 0;
    if (isOneFile && header.voxelOffset < static_cast<double>(least)) {
        info.warnings.push_back("its vox_offset lies within the header, and is taken as " + std::to_string(least));
        return least;
    }
    if (!(header.voxelOffset >= 0 && header.voxelOffset <= limits::voxelBytes))
        throw Error("its header is damaged: vox_offset is " + QString::number(header.voxelOffset).toStdString() +
                    "; export the volume again");
    return static_cast<std::int64_t>(header.voxelOffset);
}

Volume readDescribed(const NiftiHeader& header, StoredVoxels stored, bool isOneFile, const OpenOptions& options) {
    constexpr int firstCifti = 3000;
    constexpr int lastCifti = 3099;
    if (header.intent.code >= firstCifti && header.intent.code <= lastCifti)
        throw Error("this is a CIFTI matrix, not a volume; export its volume part with wb_command -cifti-separate");

    constexpr std::array formatNames = {"analyze", "nifti1", "nifti2"};
    const VoxelType type = voxelTypeOf(header.datatype);
    VolumeInfo info{.format = formatNames.at(static_cast<std::size_t>(header.version)),
                    .type = type.element,
                    .isColour = type.components > 1,
                    .warnings = header.warnings};
    if (header.bitpix != 8 * type.components * static_cast<int>(sizeInBytes(type.element)))
        info.warnings.emplace_back("its bitpix does not match its datatype; the datatype is used");
    if (header.claimsOneFile != isOneFile)
        info.warnings.emplace_back("its magic and its name disagree on where the voxels are; the name is followed");
    const VoxelStrides strides = describeAxes(header, type.components, info);
    if (type.components == 1) describeRescale(header, info);
    describePlacement(header, info);
    describeNiftiSemantics(header, info);

    stored.skippedBytes = voxelOffsetOf(header, isOneFile, info);
    stored.bigEndian = header.bigEndian;
    return storedVolume(std::move(info), stored, strides, options);
}

/// Four bytes after the header say whether any follow, up to the voxels or to the end of a .hdr file.
QByteArray readNiftiExtensions(const NiftiHeader& header, const QByteArray& start, const StorePath& path,
                               FileRole role) {
    if (header.version == NiftiHeader::Version::Analyze || start.size() <= header.length ||
        start.at(header.length) == 0)
        return {};
    const bool endsEarly = header.claimsOneFile && header.voxelOffset < limits::textHeaderBytes;
    QByteArray bytes(endsEarly ? static_cast<qsizetype>(std::max(header.voxelOffset, 0.0)) : limits::textHeaderBytes,
                     Qt::Uninitialized);
    InputFile file(path, role);
    const std::size_t length = decoder(file, compressionOf(file))->read(std::as_writable_bytes(std::span(bytes)));
    return bytes.left(static_cast<qsizetype>(length)).mid(header.length + 4);
}

/// The other half of a pair. Either half may be compressed; the one packed like this half is preferred.
std::optional<StorePath> findHalf(const StorePath& stem, const QString& extension, const QString& packing) {
    FileSearch search;
    for (const QString& ending : {packing, QString(), QString(".gz"), QString(".bz2")})
        if (std::optional<StorePath> path = search.find(stem.withKey(stem.key + extension + ending))) return path;
    return std::nullopt;
}

QRegularExpressionMatch niftiEndingOf(const StorePath& path) {
    static const QRegularExpression ending(R"(\.(nii|hdr|img)(\.gz|\.bz2)?$)",
                                           QRegularExpression::CaseInsensitiveOption);
    return ending.match(path.key);
}

std::optional<Volume> readNifti(const StorePath& path, const OpenOptions& options) {
    const QRegularExpressionMatch name = niftiEndingOf(path);
    const StorePath stem = path.withKey(path.key.left(name.capturedStart()));
    const QString extension = name.captured(1).toLower();
    const QString packing = name.captured(2);

    const std::optional<StorePath> otherHeader = niftiHeaderBeside(path);
    const StorePath headerPath = otherHeader.value_or(path);
    const FileRole headerRole = otherHeader ? FileRole::Header : FileRole::Opened;
    const QByteArray bytes = firstBytes(headerPath, headerRole);
    std::optional<NiftiHeader> header = parseNiftiHeader(bytes, otherHeader || extension == "hdr");
    if (!header) {
        if (name.hasMatch() && isCutNiftiHeader(bytes))
            throw InputFile(headerPath, headerRole).truncated("it ends within the header");
        const RawLayout named = rawLayoutFromName(path.key);
        if (extension != "img" || (named.size && named.type) || fileBeside(path, ".mhd")) return std::nullopt;
        throw RawLayoutNeeded("it has no NIfTI or Analyze header " + inQuotes(stem.name() + ".hdr") +
                              "; put that in the same folder, or give the size and type of the voxels");
    }

    header->extensions = readNiftiExtensions(*header, bytes, headerPath, headerRole);
    if (otherHeader) return readDescribed(placedAsInSpm(*header, stem), {.paths = {path}}, false, options);
    if (extension == "hdr") {
        const std::optional<StorePath> image = findHalf(stem, ".img", packing);
        if (image || !header->claimsOneFile)
            return readDescribed(
                placedAsInSpm(*header, stem),
                {.paths = {image.value_or(stem.withKey(stem.key + ".img" + packing))}, .role = FileRole::Data}, false,
                options);
    }
    return readDescribed(*header, {.paths = {path}}, true, options);
}

} // namespace

std::optional<StorePath> niftiHeaderBeside(const StorePath& path) {
    const QRegularExpressionMatch name = niftiEndingOf(path);
    if (name.captured(1).toLower() != "img") return std::nullopt;
    return findHalf(path.withKey(path.key.left(name.capturedStart())), ".hdr", name.captured(2));
}

Format niftiFormat() {
    return {
        "NIfTI or Analyze", {"*.nii", "*.nii.gz", "*.nii.bz2", "*.hdr", "*.hdr.gz", "*.img", "*.img.gz"}, readNifti};
}

} // namespace voxray
