#pragma once

#include "compute/progress.hpp"
#include "compute/volume/value_range.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// A small digest of one field's rescaled values, from which an appearance and a framing are chosen.
struct Summary {
    ValueRange range;     ///< of the finite values; 0 to 0 if there are none
    bool hasGaps = false; ///< whether any voxel is NaN or infinite
    /// If not, it is of a coarse copy: voxels may lie outside the ranges, and `hasGaps` is only a possibility.
    bool isComplete = true;

    std::vector<double> sample; ///< finite values from evenly scattered voxels, ascending

    glm::ivec3 cellSize{1};        ///< in voxels
    glm::ivec3 cellCount{1};       ///< at most 48 an axis
    std::vector<ValueRange> cells; ///< x fastest

    /// The value that `fraction` of the voxels lie below.
    double quantile(double fraction) const;
    double fractionWithin(const ValueRange& values) const;
};

/// Takes a field's slabs in order.
class Summariser {
public:
    explicit Summariser(const VolumeInfo& info);

    void add(const Array& slab, const VoxelBox& box);
    Summary finish();

private:
    Rescale rescale_;
    Summary summary_;
    std::vector<std::uint64_t> offsets_; ///< of the voxels to sample
    std::size_t voxelsSeen_ = 0;
};

Summary summarise(const Volume& volume, FieldIndex field = {}, const Progress& progress = {});

} // namespace voxray
