#include "app/formats/readers/nifti/nifti_header.hpp"

#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/text.hpp"
#include "app/formats/time_step.hpp"
#include "compute/error.hpp"

#include <QStringList>
#include <QtEndian>

#include <nifti2_io.h>

#include <bit>
#include <cstring>

namespace voxray {
namespace {

constexpr int lengthOfOne = sizeof(nifti_1_header);
constexpr int lengthOfTwo = sizeof(nifti_2_header);

bool statesLength(const QByteArray& bytes, int length) {
    return bytes.size() >= 4 &&
           (qFromLittleEndian<qint32>(bytes.data()) == length || qFromBigEndian<qint32>(bytes.data()) == length);
}

bool hasMagic(const QByteArray& bytes, qsizetype offset, char version) {
    const QByteArray magic = bytes.mid(offset, 4);
    return magic == QByteArray("n+") + version + '\0' || magic == QByteArray("ni") + version + '\0';
}

template <class Real> double statedNumber(Real number) {
    if constexpr (std::is_same_v<Real, float>) return std::isfinite(number) ? decimalOfFloat(number) : 0;
    return std::isfinite(number) ? number : 0;
}

QString textInField(std::span<const char> field) {
    return QString::fromUtf8(field.data(), std::ranges::find(field, '\0') - field.begin());
}

/// Copies the fields that have one name and meaning in all versions.
template <class Stored> Stored unpack(const QByteArray& bytes, void (*swap)(Stored*), NiftiHeader& header) {
    Stored stored{};
    std::memcpy(&stored, bytes.data(), sizeof stored);
    const bool hasLength = statesLength(bytes, sizeof stored);
    const bool isSwapped = hasLength ? stored.sizeof_hdr != sizeof stored : stored.dim[0] < 1 || stored.dim[0] > 7;
    if (isSwapped) swap(&stored);
    if (!hasLength) header.warnings.emplace_back("its header misstates its own length");

    header.bigEndian = isSwapped != (std::endian::native == std::endian::big);
    header.length = sizeof stored;
    for (std::size_t axis = 0; axis < header.dim.size(); ++axis) {
        header.dim[axis] = stored.dim[axis];
        header.pixdim[axis] = stored.pixdim[axis];
    }
    header.timeStep = statedNumber(stored.pixdim[4]);
    header.datatype = stored.datatype;
    header.bitpix = stored.bitpix;
    header.voxelOffset = static_cast<double>(stored.vox_offset);
    return stored;
}

QString unitOf(int code) {
    switch (XYZT_TO_SPACE(code)) {
    case NIFTI_UNITS_METER: return "m";
    case NIFTI_UNITS_MM: return "mm";
    case NIFTI_UNITS_MICRON: return "um";
    default: return {};
    }
}

QString timeUnitOf(int code) {
    switch (XYZT_TO_TIME(code)) {
    case NIFTI_UNITS_UNKNOWN: return {};
    case NIFTI_UNITS_SEC: return "s";
    case NIFTI_UNITS_MSEC: return "ms";
    case NIFTI_UNITS_USEC: return "us";
    default: return "Hz"; // or another unit of a spectrum
    }
}

ReferenceSpace spaceOfCode(int code) {
    const bool isKnown = code > 0 && code <= static_cast<int>(ReferenceSpace::OtherTemplate);
    return isKnown ? static_cast<ReferenceSpace>(code) : ReferenceSpace::Unknown;
}

template <class Stored> NiftiHeader parseNifti(const QByteArray& bytes, void (*swap)(Stored*)) {
    NiftiHeader header;
    header.version = sizeof(Stored) == lengthOfOne ? NiftiHeader::Version::One : NiftiHeader::Version::Two;
    const Stored stored = unpack(bytes, swap, header);
    header.claimsOneFile = stored.magic[1] == '+';
    header.intent = {stored.intent_code,
                     {statedNumber(stored.intent_p1), statedNumber(stored.intent_p2), statedNumber(stored.intent_p3)},
                     printable(textInField(stored.intent_name).toStdString())};
    header.displayRange = {statedNumber(stored.cal_min), statedNumber(stored.cal_max)};
    header.slope = stored.scl_slope;
    header.intercept = stored.scl_inter;
    header.timeUnit = timeUnitOf(stored.xyzt_units);
    header.sformSpace = spaceOfCode(stored.sform_code);
    header.qformSpace = spaceOfCode(stored.qform_code);

    const QStringList notes = textInField(stored.descrip).split("; ");
    header.disownsOrientation =
        notes.front().startsWith(nifti_notes::noOrientation) && stored.sform_code == NIFTI_XFORM_ALIGNED_ANAT;
    header.unit = unitOf(stored.xyzt_units);
    if (header.unit.isEmpty() && !header.disownsOrientation && !notes.contains(nifti_notes::noUnit)) header.unit = "mm";
    if (notes.back().startsWith(nifti_notes::valuesIn))
        header.valueUnit = printable(notes.back().toStdString().substr(std::strlen(nifti_notes::valuesIn)));

    if (stored.sform_code > 0) {
        glm::dmat4& sform = header.sform.emplace(1);
        for (int column = 0; column < 4; ++column)
            sform[column] = {stored.srow_x[column], stored.srow_y[column], stored.srow_z[column], sform[column].w};
    }
    if (stored.qform_code > 0) {
        const glm::dvec3 spacing = spacingOf(header);
        const nifti_dmat44 rows = nifti_quatern_to_dmat44(stored.quatern_b, stored.quatern_c, stored.quatern_d,
                                                          stored.qoffset_x, stored.qoffset_y, stored.qoffset_z,
                                                          spacing.x, spacing.y, spacing.z, stored.pixdim[0]);
        glm::dmat4& qform = header.qform.emplace();
        for (int column = 0; column < 4; ++column)
            for (int row = 0; row < 4; ++row) qform[column][row] = rows.m[row][column];
    }
    return header;
}

NiftiHeader parseAnalyze(const QByteArray& bytes) {
    NiftiHeader header;
    header.version = NiftiHeader::Version::Analyze;
    const nifti_analyze75 stored = unpack(bytes, nifti_swap_as_analyze, header);
    // The library's struct lists `vox_units` as unused.
    constexpr qsizetype unitOffset = 56;
    const QString unit = QString::fromLatin1(bytes.mid(unitOffset, 4).constData()).toLower().remove('.').trimmed();
    header.unit = unit == "cm" || unit == "um" || unit == "m" ? unit : "mm";

    // SPM keeps a rescale in two unused fields, or else maps the stored range onto the calibrated one.
    if (std::isnormal(stored.funused1)) {
        header.slope = stored.funused1;
        header.intercept = std::isfinite(stored.funused2) ? stored.funused2 : 0;
    } else if (stored.glmax != stored.glmin) {
        header.slope =
            (static_cast<double>(stored.cal_max) - stored.cal_min) / (static_cast<double>(stored.glmax) - stored.glmin);
        header.intercept = stored.cal_min - header.slope * stored.glmin;
    }

    // SPM took this field over from a name, which puts no origin near the volume.
    constexpr qsizetype originatorOffset = 253;
    const glm::ivec3 origin = BinaryHeader{bytes, header.bigEndian}.threeAt<qint16>(originatorOffset);
    const auto isNear = [&](int axis) {
        return origin[axis] > -header.dim[axis + 1] && origin[axis] < 2 * header.dim[axis + 1];
    };
    if (isNear(0) && isNear(1) && isNear(2)) header.spmOrigin = origin;
    return header;
}

} // namespace

std::optional<NiftiHeader> parseNiftiHeader(const QByteArray& bytes, bool mayBeAnalyze) {
    if (bytes.size() >= lengthOfTwo && hasMagic(bytes, offsetof(nifti_2_header, magic), '2')) {
        // These bytes are there to show whether line ends were converted. Early writers left them zero.
        const QByteArray lineEnds = bytes.mid(offsetof(nifti_2_header, magic) + 4, 4);
        if (lineEnds != "\r\n\x1a\n" && lineEnds != QByteArray(4, '\0'))
            throw Error("the file was damaged by a transfer as text; copy it again in binary mode");
        return parseNifti(bytes, nifti_swap_as_nifti2);
    }
    if (bytes.size() < lengthOfOne) return std::nullopt;
    if (hasMagic(bytes, offsetof(nifti_1_header, magic), '1')) return parseNifti(bytes, nifti_swap_as_nifti1);
    if (mayBeAnalyze && statesLength(bytes, lengthOfOne)) return parseAnalyze(bytes);
    return std::nullopt;
}

bool isCutNiftiHeader(const QByteArray& bytes) {
    return (statesLength(bytes, lengthOfOne) && bytes.size() < lengthOfOne) ||
           (statesLength(bytes, lengthOfTwo) && bytes.size() < lengthOfTwo);
}

glm::dvec3 spacingOf(const NiftiHeader& header) {
    const auto edge = [&](int axis) { return std::isnormal(header.pixdim[axis]) ? std::abs(header.pixdim[axis]) : 1; };
    return {edge(1), edge(2), edge(3)};
}

} // namespace voxray
