#pragma once

#include "app/formats/store/store_path.hpp"
#include "compute/volume/volume.hpp"

#include <QByteArray>
#include <QString>

#include <glm/mat4x4.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace voxray {

/// What Voxray writes in `descrip`, between semicolons, since NIfTI has no fields for it.
namespace nifti_notes {
inline constexpr const char* noOrientation = "no anatomical orientation"; ///< the sform says nothing of the body
inline constexpr const char* noUnit = "no unit of length";
inline constexpr const char* valuesIn = "values in "; ///< and their unit
} // namespace nifti_notes

/// The fields that NIfTI-2, NIfTI-1 and its ancestor Analyze 7.5 share, in the host's byte order and not yet checked.
struct NiftiHeader {
    enum class Version { Analyze, One, Two };

    Version version = Version::One;
    bool bigEndian = false;
    bool claimsOneFile = false; ///< by its magic, as against a pair of .hdr and .img
    std::int64_t length = 0;
    std::array<std::int64_t, 8> dim{};
    std::array<double, 8> pixdim{};
    int datatype = 0;
    int bitpix = 0;
    NiftiIntent intent;
    double voxelOffset = 0;
    double slope = 0;
    double intercept = 0;
    QString unit;
    double timeStep = 0;
    QString timeUnit;
    std::string valueUnit;
    ValueRange displayRange;
    ReferenceSpace sformSpace = ReferenceSpace::Unknown;
    ReferenceSpace qformSpace = ReferenceSpace::Unknown;
    glm::ivec3 spmOrigin{0};         ///< Analyze's voxel at the world's origin, counted from 1; all 0 if it is not set
    std::optional<glm::dmat4> sform; ///< to RAS, if its code says that it is set
    std::optional<glm::dmat4> qform;
    bool disownsOrientation = false;
    QByteArray extensions; ///< as they are stored; `parseNiftiHeader` leaves them empty
    Notices warnings;
};

/// Nothing unless `bytes` begin with such a header. Analyze has no magic, so only a file's name makes it a candidate.
std::optional<NiftiHeader> parseNiftiHeader(const QByteArray& bytes, bool mayBeAnalyze);

/// The .hdr file of an .img file.
std::optional<StorePath> niftiHeaderBeside(const StorePath& path);

/// Whether `bytes` begin like a header and end within it.
bool isCutNiftiHeader(const QByteArray& bytes);

/// The length of a voxel's edges: positive, and 1 where the header has none.
glm::dvec3 spacingOf(const NiftiHeader& header);

} // namespace voxray
