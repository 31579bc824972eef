#include "compute/painting/label_canvas.hpp"

#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/computed_source.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

std::vector<double> trueValuesIn(const VolumeField& field, const VoxelBox& box) {
    const Array stored = field.volume.source->read({box.origin, box.size, field.field});
    std::vector<double> values(stored.size());
    withElementType(stored.type(), [&, rescale = field.volume.info.rescale]<class T>(T) {
        std::ranges::transform(stored.read<T>(), values.begin(), [=](T element) { return rescale.valueOf(element); });
    });
    return values;
}

} // namespace

VoxelBox boxAround(std::span<const glm::dvec3> voxels, glm::dvec3 margin, glm::ivec3 size) {
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (const glm::dvec3 voxel : voxels) low = glm::min(low, voxel), high = glm::max(high, voxel);
    const glm::ivec3 first = glm::clamp(glm::floor(low - margin), glm::dvec3(0), glm::dvec3(size)),
                     end = glm::clamp(glm::ceil(high + margin) + 1.0, glm::dvec3(first), glm::dvec3(size));
    return {first, end - first};
}

std::optional<glm::ivec3> LabelCanvas::voxelAt(glm::dvec3 point) const {
    const glm::dvec3 nearest = voxelHolding(glm::inverse(grid.worldFromVoxel) * glm::dvec4(point, 1));
    if (nearest != glm::clamp(nearest, glm::dvec3(0), glm::dvec3(grid.size - 1))) return std::nullopt;
    return glm::ivec3(nearest);
}

VoxelBox LabelCanvas::widened(const VoxelBox& box, glm::ivec3 margin) const {
    return overlapOf({box.origin - margin, box.size + 2 * margin}, {.size = grid.size});
}

std::vector<LabelIndex> LabelCanvas::indicesIn(const VoxelBox& box) const {
    const Array stored = voxels->read(box);
    std::vector<LabelIndex> indices;
    withIndices(stored, [&](auto own) { indices.assign(own.begin(), own.end()); });
    return indices;
}

std::vector<double> LabelCanvas::valuesIn(const VoxelBox& box) const {
    if (!image) throw Error("there is no image to go by; add a layer of values");
    const VolumeInfo& own = image->volume.info;
    if (own.size == grid.size && own.worldFromVoxel == grid.worldFromVoxel) return trueValuesIn(*image, box);

    const glm::dmat4 imageFromLabels = glm::inverse(own.worldFromVoxel) * grid.worldFromVoxel;
    std::array<glm::dvec3, 8> corners{};
    for (std::size_t corner = 0; corner < corners.size(); ++corner)
        corners[corner] = imageFromLabels * glm::dvec4(box.origin + cellIn(glm::ivec3(2), corner) * (box.size - 1), 1);
    const VoxelBox covered = boxAround(corners, glm::dvec3(0), own.size);
    std::vector<double> values(voxelsIn(box), NAN);
    if (voxelsIn(covered) == 0) return values;
    const std::vector<double> known = trueValuesIn(*image, covered);
    forEachVoxel(box, box, [&](glm::ivec3 voxel, std::size_t offset) {
        const glm::ivec3 nearest = glm::clamp(voxelHolding(imageFromLabels * glm::dvec4(voxel, 1)), -1.0, 0x1p30);
        if (boxHolds(covered, nearest)) values[offset] = known[indexIn(covered.size, nearest - covered.origin)];
    });
    return values;
}

VoxelBox LabelCanvas::boundsOf(const std::function<bool(LabelIndex)>& isWanted, const Progress& progress) const {
    const std::vector<VoxelBox> tiles = voxels->tiles();
    std::vector<std::pair<glm::ivec3, glm::ivec3>> extremes(tiles.size(), {grid.size, glm::ivec3(-1)});
    const auto search = [&](std::size_t tile) {
        const std::vector<LabelIndex> indices = indicesIn(tiles[tile]);
        LabelIndex last = indices.front();
        bool isLastWanted = isWanted(last);
        if (!isLastWanted && std::equal(indices.begin() + 1, indices.end(), indices.begin())) return;
        auto own = extremes[tile];
        forEachVoxel(tiles[tile], tiles[tile], [&](glm::ivec3 voxel, std::size_t offset) {
            if (indices[offset] != last) isLastWanted = isWanted(last = indices[offset]);
            if (isLastWanted) own = {glm::min(own.first, voxel), glm::max(own.second, voxel)};
        });
        extremes[tile] = own;
    };
    forEachInParallel(tiles.size(), search, progress);
    glm::ivec3 low = grid.size, high(-1);
    for (const auto& [first, last] : extremes) low = glm::min(low, first), high = glm::max(high, last);
    return high.x < 0 ? VoxelBox{} : VoxelBox{low, high - low + 1};
}

LabelVoxels LabelCanvas::drawn(std::span<const VoxelBox> boxes,
                               const std::function<void(const VoxelBox&, std::span<LabelIndex>)>& draw,
                               const Progress& progress) const {
    const auto voxelsOf = [&](const VoxelBox& tile) {
        const std::vector<LabelIndex> before = indicesIn(tile);
        std::vector<LabelIndex> after = before;
        draw(tile, after);
        if (keptTo && after != before) {
            const std::vector<double> values = valuesIn(tile);
            for (std::size_t at = 0; at < after.size(); ++at) after[at] = allows(values[at]) ? after[at] : before[at];
        }
        for (std::size_t at = 0; (sparesOthers || isLocked) && at < after.size(); ++at)
            if (after[at] != before[at] && isSpared(before[at])) after[at] = before[at];
        Array stored(grid.type, shapeOf(tile));
        withIndexType(grid.type, [&]<class T>(T) {
            std::ranges::transform(after, stored.edit<T>().begin(),
                                   [](LabelIndex index) { return static_cast<T>(index); });
        });
        return stored;
    };
    return voxels->edited(boxes, voxelsOf, progress);
}

LabelVoxels withThreshold(LabelCanvas canvas, const ValueRange& values, const Progress& progress) {
    canvas.keptTo = values;
    const auto fill = [&](const VoxelBox&, std::span<LabelIndex> indices) { std::ranges::fill(indices, canvas.label); };
    return canvas.drawn(canvas.voxels->tiles(), fill, progress);
}

LabelVoxels renumbered(const LabelCanvas& canvas, std::span<const LabelIndex> successors, const Progress& progress) {
    const auto replace = [&](const VoxelBox&, std::span<LabelIndex> indices) {
        for (LabelIndex& index : indices) index = successors[index];
    };
    const VoxelBox changing =
        canvas.boundsOf([&](LabelIndex index) { return successors[index] != index; }, stage(progress, 0, 0.5));
    return LabelCanvas{canvas.grid, canvas.voxels}.drawn({&changing, 1}, replace, stage(progress, 0.5, 1));
}

} // namespace voxray
