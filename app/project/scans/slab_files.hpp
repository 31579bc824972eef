#pragma once

#include "app/formats/cluster/checkpointed_job.hpp"
#include "compute/ct/reconstruction.hpp"

namespace voxray {

// These make a volume from slabs of whole slices, of which only the last may be thinner than the others.

Volume slabsInMemory(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                     const Progress& progress);

/// Returns at once. A thread makes them in order and keeps them, and a read waits for those that it needs, so a file
/// can be written meanwhile. The read throws what making them did.
Volume slabsAsTheyCome(const VolumeInfo& info, std::vector<VoxelBox> slabs, SlabMaker make);

/// The ranks divide them. The result reads the job's files, so it lasts as long as those do.
Volume slabsInFiles(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                    const CheckpointedJob& job, const Progress& progress);

/// For arrays of that many bytes in all, which lie in files of the job that the system pages in and out.
Allocator mappedFilesIn(const CheckpointedJob& job, double bytes);

} // namespace voxray
