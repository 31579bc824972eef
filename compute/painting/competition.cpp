// Seeded segmentation by geodesic distance, after Zhu and others' Fast GrowCut.
#include "compute/painting/competition.hpp"

#include "compute/error.hpp"
#include "compute/painting/contrast.hpp"
#include "compute/parallel.hpp"

#include <bit>
#include <utility>

namespace voxray {
namespace {

/// What has reached a voxel most cheaply so far.
struct Claim {
    float cost = HUGE_VALF;
    float seedValue = 0; ///< NaN if it does not spread
    LabelIndex label = 0;
};

/// Yatziv's untidy queue: costs that differ by under 1% share a bucket, so each voxel takes constant time.
class UntidyQueue {
public:
    void push(float cost, std::uint32_t voxel) { buckets_[bucketOf(cost)].push_back(voxel); }

    /// `visit` may push, though nothing cheaper than what it is given.
    template <class Visit> void drain(const std::vector<Claim>& claims, Visit visit) {
        for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket)
            while (!buckets_[bucket].empty())
                for (const std::uint32_t voxel : std::exchange(buckets_[bucket], {}))
                    if (bucketOf(claims[voxel].cost) == bucket) visit(voxel);
    }

private:
    static std::size_t bucketOf(float cost) { return std::bit_cast<std::uint32_t>(cost) >> 16; }

    std::vector<std::vector<std::uint32_t>> buckets_{std::size_t{1} << 15};
};

/// Strokes on one slice say nothing of the depth, so the region is about as long each way.
VoxelBox contestedAround(const LabelCanvas& canvas, const VoxelBox& strokes) {
    const glm::dvec3 spacing = canvas.grid.spacing(), lengths = glm::dvec3(strokes.size) * spacing;
    const double side = 1.4 * std::max({lengths.x, lengths.y, lengths.z});
    return canvas.widened(strokes, glm::clamp((side - lengths) / spacing / 2.0, glm::dvec3(10), glm::dvec3(1 << 24)));
}

/// From 0 to 1, with NaN where no label may go.
std::vector<float> normalisedValuesIn(const LabelCanvas& canvas, const VoxelBox& box) {
    std::vector<ValueRange> ranges(box.size.z);
    const auto sliceAt = [&](std::size_t z) {
        return canvas.valuesIn({box.origin + glm::ivec3(0, 0, z), {box.size.x, box.size.y, 1}});
    };
    forEachInParallel(ranges.size(), [&](std::size_t z) {
        ValueRange own;
        for (const double value : sliceAt(z))
            if (std::isfinite(value)) own.include(value);
        ranges[z] = own;
    });
    ValueRange range;
    for (const ValueRange& own : ranges) range.include(own);
    const double width = range.width() > 0 ? range.width() : 1;
    std::vector<float> values(voxelsIn(box));
    forEachInParallel(ranges.size(), [&](std::size_t z) {
        std::ranges::transform(sliceAt(z), &values[z * box.size.x * box.size.y], [&](double value) {
            return std::isfinite(value) && canvas.allows(value) ? static_cast<float>((value - range.low) / width) : NAN;
        });
    });
    return values;
}

std::vector<Claim> seedsIn(const LabelCanvas& canvas, const VoxelBox& box, const std::vector<float>& values,
                           const std::function<bool(LabelIndex)>& isPainted) {
    const std::vector<LabelIndex> indices = canvas.indicesIn(box);
    const LabelIndex first = *std::ranges::find_if(indices, isPainted);
    const bool isAlone = std::ranges::none_of(indices, [&](LabelIndex one) { return isPainted(one) && one != first; });
    // A single slice is not all border.
    const glm::ivec3 border = glm::greaterThan(box.size, glm::ivec3(2));
    const VoxelBox inner{box.origin + border, box.size - 2 * border};
    std::vector<Claim> claims(indices.size(), {.label = canvas.background});
    forEachVoxel(box, box, [&](glm::ivec3 voxel, std::size_t offset) {
        const LabelIndex index = indices[offset];
        if (index == canvas.background && !(isAlone && !boxHolds(inner, voxel))) return;
        const bool spreads = index == canvas.background || isPainted(index);
        claims[offset] = {0, spreads ? static_cast<float>(meanAround(values, box, voxel)) : NAN, index};
    });
    return claims;
}

} // namespace

LabelVoxels withGrownLabels(const LabelCanvas& canvas, const std::function<bool(LabelIndex)>& takesPart,
                            const Progress& progress) {
    const auto isStroke = [&](LabelIndex index) { return index != canvas.background && takesPart(index); };
    const VoxelBox strokes = canvas.boundsOf(isStroke, stage(progress, 0, 0.05));
    if (voxelsIn(strokes) == 0) throw Error("nothing is painted yet; give each label a few strokes first");
    const VoxelBox box = contestedAround(canvas, strokes);
    if (voxelsIn(box) > maxContestedVoxels)
        throw Error("the strokes span more than 512³ voxels; keep them closer, or grow them in a layer of their own");
    const std::vector<float> values = normalisedValuesIn(canvas, box);
    std::vector<Claim> claims = seedsIn(canvas, box, values, isStroke);

    UntidyQueue queue;
    for (std::uint32_t voxel = 0; voxel < claims.size(); ++voxel)
        if (claims[voxel].cost == 0) queue.push(0, voxel);
    const glm::vec3 lengths = canvas.grid.spacing() / canvas.grid.shortestEdge();
    const glm::uvec3 size = box.size, strides(1, size.x, size.x * size.y);
    std::size_t visits = 0;
    queue.drain(claims, [&](std::uint32_t voxel) {
        if (++visits % (1 << 18) == 0)
            report(progress, std::min(0.95, static_cast<double>(visits) / static_cast<double>(claims.size())));
        const Claim from = claims[voxel];
        const auto contest = [&](std::uint32_t next, float length) {
            // Squares let noise count for little against an edge. Where values are alike, the nearer label wins.
            const float difference = values[next] - from.seedValue, ofDistance = 1e-6F;
            const float cost = from.cost + length * (difference * difference + ofDistance);
            if (!(cost < claims[next].cost)) return;
            claims[next] = {cost, from.seedValue, from.label};
            queue.push(cost, next);
        };
        const glm::uvec3 cell(voxel % size.x, voxel / size.x % size.y, voxel / strides.z);
        for (int axis = 0; axis < 3; ++axis) {
            if (cell[axis] > 0) contest(voxel - strides[axis], lengths[axis]);
            if (cell[axis] + 1 < size[axis]) contest(voxel + strides[axis], lengths[axis]);
        }
    });

    return canvas.drawn({&box, 1}, [&](const VoxelBox& tile, std::span<LabelIndex> indices) {
        forEachVoxel(box, tile, [&](glm::ivec3 voxel, std::size_t offset) {
            indices[offset] = claims[indexIn(box.size, voxel - box.origin)].label;
        });
    });
}

LabelVoxels withLaterStrokes(const LabelCanvas& now, const LabelVoxels& strokes, const LabelVoxels& grown,
                             const std::function<bool(LabelIndex)>& takesPart) {
    const LabelCanvas present{now.grid, now.voxels}, before{now.grid, strokes}, after{now.grid, grown};
    return present.drawn(grown->changesFrom(strokes.get()), [&](const VoxelBox& tile, std::span<LabelIndex> indices) {
        const std::vector<LabelIndex> asPainted = before.indicesIn(tile), asGrown = after.indicesIn(tile);
        for (std::size_t offset = 0; offset < indices.size(); ++offset)
            if (indices[offset] == asGrown[offset] && takesPart(indices[offset])) indices[offset] = asPainted[offset];
    });
}

} // namespace voxray
