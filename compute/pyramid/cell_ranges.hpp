#pragma once

#include "compute/volume/value_range.hpp"
#include "compute/volume/volume.hpp"

#include <glm/vec2.hpp>

namespace voxray {

/// Bounds on the stored values in each cube of a grid over a field, so that what is empty need never be read again.
class CellRanges {
public:
    explicit CellRanges(const VolumeInfo& info);

    /// `box` is of whole slices.
    void include(const Array& slab, const VoxelBox& box);
    ValueRange boundsOf(const VoxelBox& box) const;

    /// To store and to restore them.
    std::span<std::byte> bytes() { return std::as_writable_bytes(std::span(cells_)); }

private:
    std::size_t rowOf(int y, int z) const { return (static_cast<std::size_t>(z) * count_.y + y) * count_.x; }

    int side_ = 16;
    glm::ivec3 count_{1};
    std::vector<glm::vec2> cells_; ///< low and high, rounded outwards
};

} // namespace voxray
