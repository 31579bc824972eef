#pragma once

#include "app/formats/cluster/checkpointed_job.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// Makes one slab, as a volume of its own.
using SlabMaker = std::function<Volume(const VoxelBox& slab, const Progress& progress)>;

// Both make a volume from slabs of whole slices, of which only the last may be thinner than the others.

Volume slabsInMemory(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                     const Progress& progress);

/// The ranks divide them. The result reads the job's files, so it lasts as long as those do.
Volume slabsInFiles(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                    const CheckpointedJob& job, const Progress& progress);

} // namespace voxray
