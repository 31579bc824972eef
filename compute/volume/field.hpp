#pragma once

#include "compute/volume/landmarks.hpp"

#include <optional>

namespace voxray {

struct Moments {
    double mean = 0;
    double deviation = 0;
};

/// One channel of a volume at one timepoint, with what is known of its values. It never changes, so scenes share it.
struct Field {
    struct Memo;

    Volume volume;
    FieldIndex index;
    Summary summary;
    Landmarks landmarks;
    std::shared_ptr<Memo> memo;                ///< of the functions below
    std::shared_ptr<const Pyramid> pyramid;    ///< if the volume is streamed
    std::shared_ptr<const VoxelSource> origin; ///< if its voxels are an edited version of those

    const VoxelSource* unedited() const { return origin ? origin.get() : volume.source.get(); }
};

std::shared_ptr<const Field> fieldOf(Volume volume, FieldIndex index = {}, const Progress& progress = {});

/// The value of the voxel that holds a point, given in voxel coordinates. Nothing outside the volume.
std::optional<double> valueAt(const Volume& volume, FieldIndex index, glm::dvec3 voxel);

// Any thread may call these. They read the voxels only when first asked.

/// The same channel at that timepoint, or at the volume's last. The latest few are remembered.
std::shared_ptr<const Field> atTimepoint(const std::shared_ptr<const Field>& field, int timepoint,
                                         const Progress& progress = {});

/// Of all finite values or, if the volume is streamed, of its summary's sample.
Moments momentsOf(const Field& field);

} // namespace voxray
