#pragma once

#include "render/bricks/brick_layout.hpp"
#include "render/raycaster/sample_coding.hpp"

#include <glm/vec2.hpp>

namespace voxray {

/// Puts bricks in the order in which they are best read, and returns the ends of the groups that are read together: as
/// neighbours in a row, or as parts of the same chunks. None has over `most`.
std::vector<std::size_t> groupForReading(std::vector<glm::ivec3>& bricks, int side, glm::ivec3 chunkShape,
                                         std::size_t most);

/// Fills a slot's worth of `samples` for each brick of one group, and gives the lowest and highest sample that can be
/// interpolated in it; the low is above the high if it has only gaps.
void readBricks(const VolumeField& level, const SampleCoding& coding, const BrickLayout& layout,
                std::span<const glm::ivec3> bricks, std::span<std::byte> samples, std::span<glm::vec2> ranges);

} // namespace voxray
