#pragma once

#include "compute/volume/volume.hpp"

#include <QString>

#include <glm/ext/vector_int3_sized.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <optional>
#include <string>

namespace voxray {

/// Whether the transform is finite and can be inverted, in single precision too.
bool isUsable(const glm::dmat4& worldFromVoxel);

/// A header's counts of voxels. Throws `Error` unless each lies between 1 and the limit.
glm::ivec3 checkedSize(glm::i64vec3 counts);

/// Axes along x, y and z, with the first voxel at the origin.
glm::dmat4 alignedGrid(glm::dvec3 spacing);

/// Steps of `spacing` along the columns of `directions`. An axis of one voxel needs no spacing, so 0 counts as 1 there.
glm::dmat4 placedGrid(glm::ivec3 size, glm::dvec3 spacing, const glm::dmat3& directions, glm::dvec3 origin);

/// Gives each axis that has no length a unit step across the others, as a single slice or row needs.
glm::dmat4 withAllAxes(glm::dmat4 worldFromVoxel);

/// From a space whose axes point towards the sides named by three letters, such as "ras".
std::optional<glm::dmat4> lpsFromAnatomical(const QString& letters);

struct LengthUnit {
    std::string symbol;           ///< "µm" for "microns", empty for "pixels", and an unknown unit's own name
    std::optional<double> metres; ///< of a known unit
};

LengthUnit lengthUnit(const QString& name);

/// A length in another unit. It stays as it is, with a warning, if one of the two is not known.
double inUnit(double length, const LengthUnit& from, const LengthUnit& to, Notices& warnings);

/// Given the units of the world's coordinates, as far as a file names them: converts the placement to the first.
void unifyUnits(const QStringList& names, VolumeInfo& info);

/// With its lengths converted to a known unit. If its own is not known, they are taken to be in that one.
VolumeInfo inUnit(VolumeInfo info, const LengthUnit& unit);

} // namespace voxray
