#pragma once

#include "app/formats/teamwork/piecework.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// Makes one slab, as a volume of its own.
using SlabMaker = std::function<Volume(const VoxelBox& slab, const Progress& progress)>;

// Both make a volume from slabs of whole slices, of which only the last may be thinner than the others.

Volume slabsInMemory(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                     const Progress& progress);

/// The team divides them. The result reads the pieces' files, so it lasts as long as those do.
Volume slabsInFiles(const VolumeInfo& info, std::span<const VoxelBox> slabs, const SlabMaker& make,
                    const Piecework& pieces, const Progress& progress);

} // namespace voxray
