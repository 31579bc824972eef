#include "compute/painting/flooding.hpp"

#include "compute/device/work_size.hpp"
#include "compute/painting/contrast.hpp"

namespace voxray {
namespace {

enum FloodFlag : std::uint8_t {
    Open = 1,  ///< it may be taken
    Core = 2,  ///< and the flood may go on from it
    Taken = 4, ///< by the flood
    Seen = 8   ///< in the search for a core
};
using FloodFlags = std::vector<std::uint8_t>;

constexpr std::array<glm::ivec3, 6> floodSteps{{{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};

/// A breadth-first flood over flags that are made when it first comes to their tile.
class TiledFlood {
public:
    TiledFlood(const LabelCanvas& canvas, std::function<FloodFlags(const VoxelBox& tile)> flagsOf, Progress progress)
        : canvas_(canvas), flagsOf_(std::move(flagsOf)), progress_(std::move(progress)),
          cells_(divideRoundingUp(canvas.grid.size, glm::ivec3(side))), tiles_(voxelsIn({.size = cells_})) {}

    /// The nearest voxel of the core, at most that many steps away through open ones.
    std::optional<glm::ivec3> coreNear(glm::ivec3 seed, int steps) {
        std::vector<glm::ivec3> front{seed};
        for (int step = 0; step <= steps; ++step) {
            for (const glm::ivec3 voxel : front)
                if ((flagsAt(voxel) & Core) != 0) return voxel;
            front = advanced(front, floodSteps, Open, Seen);
        }
        return std::nullopt;
    }

    /// Takes the core that holds the voxel, and then what is open within `rim` voxels of it.
    void spreadFrom(glm::ivec3 start, glm::ivec3 rim) {
        flagsAt(start) |= Taken;
        std::vector<glm::ivec3> shore;
        for (std::vector<glm::ivec3> front{start}; !front.empty(); front = advanced(front, floodSteps, Core, Taken))
            if (rim != glm::ivec3(0))
                std::ranges::copy_if(front, std::back_inserter(shore), std::bind_front(&TiledFlood::endsCore, this));
        for (; rim != glm::ivec3(0); rim = glm::max(rim - 1, 0)) {
            std::vector<glm::ivec3> steps;
            const VoxelBox around{-glm::min(rim, 1), 2 * glm::min(rim, 1) + 1};
            forEachVoxel(around, around, [&](glm::ivec3 step, std::size_t) { steps.push_back(step); });
            shore = advanced(shore, steps, Open, Taken);
        }
    }

    LabelVoxels painted() const {
        std::vector<VoxelBox> reached;
        for (std::size_t index = 0; index < tiles_.size(); ++index)
            if (!tiles_[index].empty()) reached.push_back(cubeAt(cellIn(cells_, index)));
        const auto paint = [&](const VoxelBox& tile, std::span<LabelIndex> indices) {
            const FloodFlags& flags = tiles_[indexIn(cells_, tile.origin / side)];
            forEachVoxel(tile, tile, [&](glm::ivec3 voxel, std::size_t offset) {
                if ((flags[offsetOf(voxel)] & Taken) != 0) indices[offset] = canvas_.label;
            });
        };
        return canvas_.drawn(reached, paint, stage(progress_, 1, 1));
    }

private:
    static constexpr int side = EditedSource::tileSide;

    static VoxelBox cubeAt(glm::ivec3 cell) { return {cell * side, glm::ivec3(side)}; }
    static std::size_t offsetOf(glm::ivec3 voxel) { return indexIn(glm::ivec3(side), voxel & (side - 1)); }

    std::uint8_t& flagsAt(glm::ivec3 voxel) {
        if (!boxHolds({.size = canvas_.grid.size}, voxel)) return beyond_;
        FloodFlags& flags = tiles_[indexIn(cells_, voxel / side)];
        if (flags.empty()) flags = flagsOfCube(cubeAt(voxel / side));
        return flags[offsetOf(voxel)];
    }

    FloodFlags flagsOfCube(const VoxelBox& cube) {
        report(progress_, static_cast<double>(tilesMade_++) / static_cast<double>(tiles_.size()));
        const VoxelBox tile = canvas_.widened(cube, glm::ivec3(0));
        FloodFlags flags(voxelsIn(cube));
        const FloodFlags own = flagsOf_(tile);
        copyOverlap(std::as_bytes(std::span(own)), tile, std::as_writable_bytes(std::span(flags)), cube);
        return flags;
    }

    bool endsCore(glm::ivec3 voxel) {
        return std::ranges::any_of(floodSteps, [&](glm::ivec3 step) { return (flagsAt(voxel + step) & Core) == 0; });
    }

    /// The neighbours that have the one flag, and get the other only now.
    std::vector<glm::ivec3> advanced(std::span<const glm::ivec3> front, std::span<const glm::ivec3> steps,
                                     FloodFlag needed, FloodFlag mark) {
        std::vector<glm::ivec3> next;
        for (const glm::ivec3 voxel : front) {
            for (const glm::ivec3 step : steps) {
                std::uint8_t& flags = flagsAt(voxel + step);
                if ((flags & (needed | mark)) != needed) continue;
                flags |= mark;
                next.push_back(voxel + step);
            }
        }
        return next;
    }

    const LabelCanvas& canvas_;
    std::function<FloodFlags(const VoxelBox&)> flagsOf_;
    Progress progress_;
    glm::ivec3 cells_;
    std::vector<FloodFlags> tiles_;
    std::size_t tilesMade_ = 0;
    std::uint8_t beyond_ = 0;
};

/// Leaves `Core` only where all voxels within that reach have it. Those beyond the box do not count.
void erodeCore(FloodFlags& flags, const VoxelBox& box, glm::ivec3 reach) {
    for (int axis = 0; axis < 3; ++axis) {
        glm::ivec3 step(0);
        step[axis] = 1;
        const std::size_t stride = indexIn(box.size, step);
        for (int round = 0; round < reach[axis]; ++round) {
            const FloodFlags before = flags;
            forEachVoxel({box.origin, box.size - step}, box, [&](glm::ivec3, std::size_t offset) {
                flags[offset] &= static_cast<std::uint8_t>(before[offset + stride] | Open);
                flags[offset + stride] &= static_cast<std::uint8_t>(before[offset] | Open);
            });
        }
    }
}

} // namespace

LabelVoxels withFloodFill(const LabelCanvas& canvas, glm::ivec3 seed, const std::optional<SlicePlane>& slice,
                          const Progress& progress) {
    const LabelIndex replaced = canvas.indicesIn({seed, glm::ivec3(1)}).front();
    const SliceVoxels shown(canvas.grid, slice.value_or(SlicePlane{}));
    const auto flagsOf = [&](const VoxelBox& tile) {
        const std::vector<LabelIndex> indices = canvas.indicesIn(tile);
        const std::vector<double> values = canvas.keptTo ? canvas.valuesIn(tile) : std::vector<double>(indices.size());
        FloodFlags flags(indices.size());
        forEachVoxel(tile, tile, [&](glm::ivec3 voxel, std::size_t offset) {
            if (indices[offset] == replaced && canvas.allows(values[offset]) && (!slice || shown.holds(voxel)))
                flags[offset] = Open | Core;
        });
        return flags;
    };
    TiledFlood flood(canvas, flagsOf, progress);
    if (flood.coreNear(seed, 0)) flood.spreadFrom(seed, glm::ivec3(0));
    return flood.painted();
}

LabelVoxels withGrownRegion(const LabelCanvas& canvas, glm::ivec3 seed, const RegionGrowing& growing,
                            const Progress& progress) {
    const LocalContrast there = contrastAround(canvas, seed);
    const double below = growing.tolerance * there.below, above = growing.tolerance * there.above;
    // Noise would riddle the region with holes.
    const bool isSmoothed = std::min(below, above) < 4 * there.noise;
    // A core is what remains of an erosion, so that it ends at a neck.
    const double mostReach = 16;
    glm::ivec3 reach = glm::clamp(glm::round((growing.leastWidth / canvas.grid.spacing() - 1.0) / 2.0), 0.0, mostReach);
    const auto flagsOf = [&](const VoxelBox& tile) {
        const VoxelBox box = canvas.widened(tile, reach + 1);
        const std::vector<LabelIndex> indices = canvas.indicesIn(box);
        const std::vector<double> values = canvas.valuesIn(box);
        FloodFlags flags(values.size()), inTile(voxelsIn(tile));
        forEachVoxel(box, box, [&](glm::ivec3 voxel, std::size_t offset) {
            const double difference = (isSmoothed ? meanAround(values, box, voxel) : values[offset]) - there.value;
            if (difference >= -below && difference <= above && !canvas.isSpared(indices[offset]) &&
                canvas.allows(values[offset]))
                flags[offset] = Open | Core;
        });
        erodeCore(flags, box, reach);
        copyOverlap(std::as_bytes(std::span(flags)), box, std::as_writable_bytes(std::span(inTile)), tile);
        return inTile;
    };
    for (;; reach = glm::max(reach - 1, 0)) {
        TiledFlood flood(canvas, flagsOf, progress);
        const std::optional<glm::ivec3> start = flood.coreNear(seed, 1 + reach.x + reach.y + reach.z);
        // One voxel more than was eroded gives back the corners too.
        if (start) flood.spreadFrom(*start, reach + glm::min(reach, 1));
        if (start || reach == glm::ivec3(0)) return flood.painted();
    }
}

} // namespace voxray
