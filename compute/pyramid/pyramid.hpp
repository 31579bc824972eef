#pragma once

#include "compute/volume/summary.hpp"

namespace voxray {

/// What lets a field be shown before all of it is read.
struct Pyramid {
    /// Ever coarser copies, down to the overview, which is small enough to hold. Each is one field of the same type and
    /// rescale, and has the voxels of the original as its world.
    std::vector<Volume> levels;
    std::optional<Summary> summary; ///< if all voxels were seen
};

/// The most voxels that an overview of one of this volume's fields may have.
std::size_t overviewVoxelsFor(const VolumeInfo& info, std::size_t memoryLimit);

/// Where a level lies if each of its voxels spans that many of the finest, from their corner on.
glm::dmat4 finestFromShrunk(glm::dvec3 shrink);

/// One field of a volume, as a level whose voxels lie there among the finest.
Volume asLevel(const Volume& volume, FieldIndex field, const glm::dmat4& finestFromLevel);

/// Drops the levels after the first that has no more than that many voxels.
void endAtOverview(std::vector<Volume>& levels, std::size_t mostVoxels);

/// Of the field that `info` describes: the pyramid's own, or else one from its overview.
Summary summaryOf(const Pyramid& pyramid, const VolumeInfo& info, const Progress& progress);

} // namespace voxray
