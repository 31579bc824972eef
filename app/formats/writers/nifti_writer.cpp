#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/nifti/caret_extension.hpp"
#include "app/formats/readers/nifti/nifti_header.hpp"
#include "app/formats/write_volume.hpp"
#include "app/formats/writers/adaptation.hpp"
#include "app/formats/writers/gzip_stream.hpp"
#include "app/formats/writers/voxel_stream.hpp"

#include <glm/geometric.hpp>
#include <nifti2_io.h>

#include <cstring>

namespace voxray {
namespace {

template <class Field, class Value> void set(Field& field, Value value) {
    field = static_cast<Field>(value);
}

/// NIfTI's colour types are of bytes, and are never rescaled.
bool suitsColourType(const VolumeInfo& info) {
    return info.isColour && isColourByCustom(info) && info.rescale == Rescale{};
}

bool needsVersionTwo(const VolumeInfo& info) {
    return std::max({info.size.x, info.size.y, info.size.z, info.channels, info.timepoints}) >
           std::numeric_limits<std::int16_t>::max();
}

/// Whether single precision shifts the values by less than a hundredth of a stored step.
bool suitsFloats(const Rescale& rescale) {
    return std::isnormal(static_cast<float>(rescale.slope)) &&
           std::abs(static_cast<float>(rescale.intercept) - rescale.intercept) <= std::abs(rescale.slope) / 100;
}

int datatypeOf(const VolumeInfo& info) {
    if (info.isColour) return info.channels == 3 ? DT_RGB24 : DT_RGBA32;
    constexpr int ofElementType[elementTypeCount] = {DT_UINT8,   DT_INT8,    DT_UINT16,    DT_INT16,
                                                     DT_UINT32,  DT_INT32,   DT_UINT64,    DT_INT64,
                                                     DT_FLOAT32, DT_FLOAT64, DT_COMPLEX64, DT_COMPLEX128};
    return ofElementType[static_cast<int>(info.type)];
}

int unitCodeOf(const std::string& unit) {
    if (unit.empty()) return NIFTI_UNITS_UNKNOWN;
    return unit == "m" ? NIFTI_UNITS_METER : unit == "mm" ? NIFTI_UNITS_MM : NIFTI_UNITS_MICRON;
}

template <class Header> void setVoxels(Header& header, const VolumeInfo& info) {
    const int fields = info.isColour ? 1 : info.channels;
    const int rank = fields > 1 ? 5 : info.timepoints > 1 ? 4 : 3;
    const int dim[] = {rank, info.size.x, info.size.y, info.size.z, info.timepoints, fields, 1, 1};
    for (int axis = 0; axis < std::ssize(dim); ++axis) {
        set(header.dim[axis], dim[axis]);
        set(header.pixdim[axis], axis >= 1 && axis <= 3 ? info.spacing()[axis - 1] : 1);
    }
    const bool hasTimeStep = info.timepoints > 1 && info.timeStep;
    if (info.timepoints > 1) set(header.pixdim[4], info.timeStep.value_or(0));
    set(header.datatype, datatypeOf(info));
    set(header.bitpix, 8 * sizeInBytes(info.type) * (info.channels / fields));
    set(header.scl_slope, info.rescale.slope);
    set(header.scl_inter, info.rescale.intercept);
    set(header.xyzt_units, unitCodeOf(info.unit) | (hasTimeStep ? NIFTI_UNITS_SEC : 0));
}

/// The volume's own, unless its content or its channels no longer bear that out.
NiftiIntent intentToWrite(const VolumeInfo& info) {
    const NiftiIntent& own = info.semantics.intent;
    const bool hasFields = info.channels > 1 && !info.isColour;
    const bool namesLabels = own.code == NIFTI_INTENT_LABEL || own.code == NIFTI_INTENT_NEURONAME;
    if (info.semantics.content == Content::Labels) return namesLabels ? own : NiftiIntent{NIFTI_INTENT_LABEL};
    const bool needsFields = own.code >= NIFTI_INTENT_GENMATRIX && own.code <= NIFTI_INTENT_QUATERNION;
    NiftiIntent intent = namesLabels || (needsFields && !hasFields) ? NiftiIntent{} : own;
    if (intent.code == NIFTI_INTENT_NONE && hasFields) intent.code = NIFTI_INTENT_VECTOR;
    return intent;
}

template <class Header> void setSemantics(Header& header, VolumeInfo& info, bool keepsLabelTables) {
    const NiftiIntent intent = intentToWrite(info);
    set(header.intent_code, intent.code);
    set(header.intent_p1, intent.parameters[0]);
    set(header.intent_p2, intent.parameters[1]);
    set(header.intent_p3, intent.parameters[2]);
    intent.name.copy(header.intent_name, sizeof header.intent_name);

    // One range serves all channels.
    const std::optional<ValueRange> range = info.semantics.channel(0).displayRange;
    const auto sharesIt = [&](const ChannelDescription& channel) { return channel.displayRange == range; };
    if (range && std::ranges::all_of(info.semantics.channels, sharesIt)) {
        set(header.cal_min, range->low);
        set(header.cal_max, range->high);
    }

    QByteArrayList notes;
    if (!info.hasOrientation) notes += nifti_notes::noOrientation;
    if (info.hasOrientation && info.unit.empty()) notes += nifti_notes::noUnit;
    const QByteArray unit = nifti_notes::valuesIn + QByteArray::fromStdString(info.semantics.unit);
    const bool keepsUnit =
        !unit.contains("; ") && (notes + QByteArrayList{unit}).join("; ").size() < std::ssize(header.descrip);
    if (keepsUnit && !info.semantics.unit.empty()) notes += unit;
    std::ranges::copy(notes.join("; "), header.descrip);
    warnOfLostAnnotations(info, "NIfTI",
                          {.timeStep = true,
                           .valueUnit = keepsUnit,
                           .labelTables = keepsLabelTables,
                           .intent = true,
                           .space = info.hasOrientation});
}

int spaceCodeOf(const VolumeInfo& info) {
    if (!info.hasOrientation) return NIFTI_XFORM_ALIGNED_ANAT;
    return info.space == ReferenceSpace::Unknown ? NIFTI_XFORM_SCANNER_ANAT : static_cast<int>(info.space);
}

/// Readers take the fourth part as the root of what the other three lack of unit length. At a half turn, which is
/// common, the root would blow a rounding error up to 3e-4, so there the parts are rounded outwards.
template <class Real> glm::vec<3, Real> roundedQuaternion(glm::dvec3 exact) {
    const glm::vec<3, Real> nearest(exact);
    const auto lack = [](glm::dvec3 parts) { return 1 - glm::dot(parts, parts); };
    if (lack(exact) > 1e-12 || lack(nearest) <= 0) return nearest;
    const auto outwards = [&](int part) {
        return std::abs(nearest[part]) < std::abs(exact[part]) ? std::nextafter(nearest[part], 2 * nearest[part])
                                                               : nearest[part];
    };
    return {outwards(0), outwards(1), outwards(2)};
}

/// Sets a qform only if it says what the sform does, which it cannot under shear.
template <class Header> void setQform(Header& header, const glm::dmat4& rasFromVoxel) {
    // The library takes a direction for zero if its edge is tiny.
    nifti_dmat44 directions{};
    for (int column = 0; column < 3; ++column)
        for (int row = 0; row < 3; ++row) directions.m[row][column] = glm::normalize(rasFromVoxel[column])[row];
    glm::dvec3 quaternion;
    double handedness = 1;
    nifti_dmat44_to_quatern(directions, &quaternion.x, &quaternion.y, &quaternion.z, nullptr, nullptr, nullptr, nullptr,
                            nullptr, nullptr, &handedness);

    // Near a half turn, rounding the quaternion is enough to spoil it.
    constexpr double tolerance = 1e-5;
    const auto stored = roundedQuaternion<decltype(header.quatern_b)>(quaternion);
    const nifti_dmat44 read = nifti_quatern_to_dmat44(stored.x, stored.y, stored.z, 0, 0, 0, 1, 1, 1, handedness);
    for (int column = 0; column < 3; ++column)
        for (int row = 0; row < 3; ++row)
            if (std::abs(read.m[row][column] - directions.m[row][column]) > tolerance) return;

    header.qform_code = header.sform_code;
    set(header.pixdim[0], handedness);
    header.quatern_b = stored.x;
    header.quatern_c = stored.y;
    header.quatern_d = stored.z;
    header.qoffset_x = header.srow_x[3];
    header.qoffset_y = header.srow_y[3];
    header.qoffset_z = header.srow_z[3];
}

template <class Header> void setPlacement(Header& header, VolumeInfo& info) {
    // Without an sform, programs make up a placement each, and nibabel's is a mirror image.
    if (!info.hasOrientation)
        info.warnings.emplace_back("NIfTI needs an anatomical orientation, which the volume lacks; other programs will "
                                   "take +x for left, +y for posterior and +z for superior");
    const glm::dmat4 rasFromVoxel = *lpsFromAnatomical("ras") * info.worldFromVoxel; // which is its own inverse
    set(header.sform_code, spaceCodeOf(info));
    for (int column = 0; column < 4; ++column) {
        set(header.srow_x[column], rasFromVoxel[column].x);
        set(header.srow_y[column], rasFromVoxel[column].y);
        set(header.srow_z[column], rasFromVoxel[column].z);
    }
    setQform(header, rasFromVoxel);

    const glm::dvec4 origin(header.srow_x[3], header.srow_y[3], header.srow_z[3], 1);
    if (const double shift = glm::distance(origin, rasFromVoxel[3]) / info.shortestEdge(); shift > 0.01)
        info.warnings.push_back("NIfTI holds the position in single precision, which moves the volume by " +
                                QString::number(shift, 'g', 2).toStdString() + " voxels");
}

/// With all that comes before the voxels.
template <class Header>
std::vector<std::byte> niftiHeaderOf(VolumeInfo& info, const char (&magic)[sizeof(Header::magic)]) {
    QByteArray extension = info.semantics.content == Content::Values ? QByteArray() : caretExtensionOf(info);
    constexpr std::size_t start = sizeof(Header) + 4;
    if (start + extension.size() > limits::textHeaderBytes) extension.clear();
    std::vector<std::byte> bytes(start + extension.size());
    bytes[sizeof(Header)] = static_cast<std::byte>(!extension.isEmpty());
    std::ranges::copy(std::as_bytes(std::span(extension)), bytes.begin() + start);
    Header header{};
    header.sizeof_hdr = sizeof header;
    std::memcpy(header.magic, magic, sizeof magic);
    set(header.vox_offset, bytes.size());
    setVoxels(header, info);
    setPlacement(header, info);
    setSemantics(header, info, !extension.isEmpty());
    std::memcpy(bytes.data(), &header, sizeof header);
    return bytes;
}

void writeNifti(Volume& volume, const QString& path, const Progress& progress) {
    OutputFile file(path);
    VolumeInfo& info = volume.info;
    const bool keepsRescale = needsVersionTwo(info) || suitsFloats(info.rescale);
    const Progress writing = keepsRescale ? progress : applyRescale(volume, "NIfTI", progress);
    convertUnit(info, "NIfTI", {"m", "mm", "µm"});
    if (info.isColour && !suitsColourType(info)) {
        info.isColour = false;
        info.warnings.emplace_back("NIfTI has colours only of plain uint8, so these are written as channels");
    }

    const std::vector<std::byte> header =
        needsVersionTwo(info) ? niftiHeaderOf<nifti_2_header>(info, {'n', '+', '2', '\0', '\r', '\n', '\x1a', '\n'})
                              : niftiHeaderOf<nifti_1_header>(info, "n+1");
    std::optional<GzipStream> gzip;
    if (path.endsWith(".gz", Qt::CaseInsensitive)) gzip.emplace(file);
    const ByteSink sink = [&](std::span<const std::byte> bytes) { gzip ? gzip->write(bytes) : file.write(bytes); };
    sink(header);
    streamVoxels(volume, info.isColour ? VoxelOrder::ChannelsFirst : VoxelOrder::ChannelsLast, sink, writing);
    if (gzip) gzip->finish();
    file.commit();
}

} // namespace

Writer niftiWriter() {
    return {"NIfTI", {".nii.gz", ".nii"}, writeNifti};
}

} // namespace voxray
