#include "compute/segmentation/watershed.hpp"

#include "compute/segmentation/grid_metric.hpp"
#include "compute/segmentation/grid_walk.hpp"
#include "compute/segmentation/numbering.hpp"
#include "kernels/compute/arguments.h"

#include <algorithm>

namespace voxray {
namespace {

/// A voxel's edges as even integers, so small that no path's length overflows.
glm::uvec3 wholeEdgesOf(const VolumeInfo& grid) {
    const glm::dvec3 edges = GridMetric(grid).edges;
    const double room = std::floor(2.1e9 / static_cast<double>(grid.voxelCount()));
    const double scale = std::min(room, 1e4) / std::max({edges.x, edges.y, edges.z});
    return 2U * glm::uvec3(glm::max(glm::round(edges * scale), 1.0));
}

/// The steps of watershed.cl, for one field at a time.
class Flood {
public:
    Flood(Workspace& workspace, const VolumeInfo& grid)
        : workspace_(workspace), size_(grid.size), edges_(wholeEdgesOf(grid)) {
        if (grid.voxelCount() > 2'000'000'000)
            throw Error("a watershed takes at most 2 billion voxels; crop or shrink the volume first");
        levels_ = workspace.array(ElementType::UInt32, size_);
        for (std::shared_ptr<Array>& array : scratch_) array = workspace.array(ElementType::UInt32, size_);
    }

    void findSeeds(const Array& heights, const Array& components, kernel::LeastDynamics least, Array& seeds) {
        const std::size_t mostComponents = components.type() == ElementType::UInt32 ? components.size() / 2 + 1 : 65535;
        Array counts(ElementType::UInt32, {mostComponents + 1});
        const SeedSearch search{least, components, counts, seeds};
        walk("clearSeeds", {overwrites(seeds)});
        findLevels(heights, seeds, &search);
        walk("countAndClearSeeds", {updates(seeds), components, bytesEachOf(components), updates(counts)});
        findLevels(heights, seeds, &search);
    }

    /// Finds the seed that each voxel is flooded from.
    void run(const Array& heights, const Array& seeds) {
        findLevels(heights, seeds);
        measurePlateaus(seeds);
        walk("followFlood", {*levels_, edges_, lengths(), overwrites(parents())});
        walk("findSeedsOfVoxels", {updates(parents()), overwrites(seedOf())});
    }

    /// `ids` has each region's at its seed.
    void paint(const Array& ids, Array& labels) {
        walk("paintRegions", {seedOf(), ids, bytesEachOf(ids), overwrites(labels), bytesEachOf(labels)});
    }

    std::shared_ptr<Array> numberedRegions() {
        Array &firsts = parents(), &numbers = lengths();
        walk("findFirstVoxels", {seedOf(), updates(firsts)});
        const Numbering numbering = numberingOf(workspace_, size_, [&](Array& counts) {
            workspace_.launchRows(named("countFirstVoxels"), size_, size_.x, 100,
                                  {seedOf(), firsts, overwrites(counts)});
        });
        workspace_.launchRows(named("numberSeeds"), size_, size_.x, 100,
                              {seedOf(), firsts, *numbering.beforeRow, overwrites(numbers)});
        paint(numbers, *numbering.labels);
        return numbering.labels;
    }

private:
    struct SeedSearch {
        kernel::LeastDynamics least;
        const Array &components, &seedCounts;
        Array& newSeeds;
    };

    // Each step uses again what the one before is done with.
    Array& lengths() { return *scratch_[0]; }
    Array& parents() { return *scratch_[1]; }
    Array& seedOf() { return *scratch_[2]; }

    KernelName named(const char* function) const { return workspace_.kernel("watershed.cl", function); }

    void walk(const char* function, std::initializer_list<KernelArgument> arguments) const {
        walkVoxels(workspace_, named(function), size_, arguments);
    }

    /// What the kernels have counted since the last call.
    std::uint32_t takeCount() {
        const std::uint32_t count = counter_.read<std::uint32_t>()[0];
        counter_.edit<std::uint32_t>()[0] = 0;
        return count;
    }

    void findLevels(const Array& heights, const Array& seeds, const SeedSearch* search = nullptr) {
        Array &basins = *scratch_[0], &passes = *scratch_[2];
        Array rounds(ElementType::UInt32, {static_cast<std::size_t>(size_.y) * size_.z}),
            unused(ElementType::UInt8, {1});
        Array spilt(ElementType::UInt32, {levels_->size() / 32 + 1});
        const auto& [least, components, seedCounts, newSeeds] =
            search ? *search : SeedSearch{{}, seeds, rounds, unused};
        walk("descend",
             {heights, seeds, bytesEachOf(seeds), overwrites(*levels_), overwrites(basins), overwrites(parents())});
        for (std::uint32_t round = 0;; ++round) {
            walk("nameBasins", {round, updates(rounds), updates(basins), updates(parents()), overwrites(passes),
                                updates(spilt), updates(counter_)});
            if (takeCount() == 0) return;
            walk("findPasses", {round, rounds, basins, *levels_, updates(passes)});
            walk("spill",
                 {round, rounds, basins, updates(*levels_), passes, updates(parents()), updates(spilt), heights,
                  search ? 1 : 0, least, components, bytesEachOf(components), seedCounts, updates(newSeeds)});
        }
    }

    void measurePlateaus(const Array& seeds) {
        Array *front = scratch_[1].get(), *next = scratch_[2].get();
        walk("findOutlets", {*levels_, seeds, bytesEachOf(seeds), edges_, overwrites(lengths())});
        walk("startFront", {*levels_, edges_, updates(lengths()), overwrites(*front), updates(counter_)});

        const bool isCpu = workspace_.device().info().sharesHostMemory();
        const std::uint32_t narrow = isCpu ? 4096 : 32, budget = isCpu ? 1 << 20 : 1 << 14, each = isCpu ? 256 : 1;
        const kernel::Rows grid{size_.x, size_.y, size_.z};
        const auto advance = [&](const char* function, const WorkSize& work, glm::uvec3 last) {
            workspace_.device().launch(named(function), work,
                                       {grid, *levels_, edges_, updates(lengths()), updates(*front), updates(*next),
                                        updates(counter_), last.x, last.y, last.z});
        };
        while (const std::uint32_t count = takeCount()) {
            workspace_.inStretches(count, 1000, count, [&](std::size_t first, std::size_t end) {
                if (count >= narrow) {
                    const std::size_t items = divideRoundingUp<std::size_t>(end - first, each);
                    advance("advanceFront", {{items, 1, 1}, {isCpu ? 1U : 64U, 1, 1}}, {first, end, each});
                } else if (first == 0) {
                    advance("advanceNarrowFront", {.group = {1, 1, 1}}, {count, narrow, budget});
                }
            });
            if (count >= narrow) std::swap(front, next);
        }
    }

    Workspace& workspace_;
    glm::ivec3 size_;
    glm::uvec3 edges_;
    std::shared_ptr<Array> levels_;
    std::array<std::shared_ptr<Array>, 3> scratch_;
    Array counter_{ElementType::UInt32, {1}};
};

} // namespace

DeviceVolume watershed(Workspace& workspace, const DeviceVolume& heights, const DeviceVolume& seeds) {
    Flood flood(workspace, heights.info);
    DeviceVolume regions = labelMapOf(workspace, heights.info, [&](FieldIndex field) {
        flood.run(*heights.field(field), *seeds.field(field));
        std::shared_ptr<Array> labels = workspace.array(seeds.info.type, heights.info.size);
        flood.paint(*seeds.field(field), *labels);
        return labels;
    });
    if (seeds.info.channels == regions.info.channels && seeds.info.semantics.content == Content::Labels)
        regions.info.semantics.channels = seeds.info.semantics.channels;
    return regions;
}

DeviceVolume watershedOfDeepBasins(Workspace& workspace, const DeviceVolume& heights, const DeviceVolume& components,
                                   kernel::LeastDynamics least) {
    Flood flood(workspace, heights.info);
    const std::shared_ptr<Array> seeds = workspace.array(ElementType::UInt8, heights.info.size);
    return labelMapOf(workspace, heights.info, [&](FieldIndex field) {
        flood.findSeeds(*heights.field(field), *components.field(field), least, *seeds);
        flood.run(*heights.field(field), *seeds);
        return flood.numberedRegions();
    });
}

} // namespace voxray
