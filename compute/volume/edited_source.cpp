#include "compute/volume/edited_source.hpp"

#include "compute/device/work_size.hpp"
#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace voxray {
namespace {

/// Of the tiles that the box meets.
std::vector<glm::ivec3> tileCellsOf(const VoxelBox& box) {
    if (voxelsIn(box) == 0) return {};
    const glm::ivec3 first = box.origin / EditedSource::tileSide,
                     count = (box.origin + box.size - 1) / EditedSource::tileSide - first + 1;
    std::vector<glm::ivec3> cells(voxelsIn({.size = count}));
    for (std::size_t index = 0; index < cells.size(); ++index) cells[index] = first + cellIn(count, index);
    return cells;
}

/// By their bits, so that a gap equals a gap.
bool haveSameBits(std::span<const std::byte> one, std::span<const std::byte> other) {
    return one.size() == other.size() && std::memcmp(one.data(), other.data(), one.size()) == 0;
}

bool areSameTile(const std::shared_ptr<const Array>& one, const std::shared_ptr<const Array>& other) {
    return one == other || (one && other && haveSameBits(one->bytes(), other->bytes()));
}

/// Always a copy, since the voxels may be a view that keeps a larger array alive.
std::shared_ptr<const Array> packedTile(const Array& voxels) {
    const std::span<const std::byte> bytes = voxels.bytes();
    const std::size_t width = sizeInBytes(voxels.type());
    const bool isUniform = haveSameBits(bytes.first(bytes.size() - width), bytes.subspan(width));
    const auto tile = std::make_shared<Array>(voxels.type(), Shape{isUniform ? 1 : voxels.size()});
    std::memcpy(tile->editBytes().span().data(), bytes.data(), tile->size() * width);
    return tile;
}

std::vector<std::byte> repeatedElement(std::span<const std::byte> element, std::size_t count) {
    std::vector<std::byte> bytes(element.size() * count);
    std::ranges::copy(element, bytes.begin());
    for (std::size_t done = element.size(); done < bytes.size(); done *= 2)
        std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
    return bytes;
}

const EditedSource* versionIn(const VolumeField& field) {
    const VoxelSource* const source = field.volume.source.get();
    const auto* const series = dynamic_cast<const EditedSeries*>(source);
    return series != nullptr ? series->timepoints.at(field.field.timepoint).get()
                             : dynamic_cast<const EditedSource*>(source);
}

} // namespace

EditedSource::EditedSource(VolumeField original)
    : original_(std::make_shared<const VolumeField>(std::move(original))), grid_{.type = original_->volume.info.type,
                                                                                 .size = original_->volume.info.size},
      cells_(divideRoundingUp(grid_.size, glm::ivec3(tileSide))),
      rows_(rowOf({0, 0, cells_.z}), std::make_shared<const Row>(cells_.x)) {}

VoxelBox EditedSource::boxAt(glm::ivec3 cell) const {
    return overlapOf({cell * tileSide, glm::ivec3(tileSide)}, {.size = grid_.size});
}

std::vector<VoxelBox> EditedSource::tilesMeeting(const VoxelBox& box) const {
    std::vector<VoxelBox> boxes;
    for (const glm::ivec3 cell : tileCellsOf(overlapOf(box, {.size = grid_.size}))) boxes.push_back(boxAt(cell));
    return boxes;
}

Array EditedSource::readOriginal(const VoxelBox& box) const {
    return original_->volume.source->read({box.origin, box.size, original_->field});
}

Array EditedSource::read(const VoxelBox& box) const {
    requireInside(grid_, box);
    const std::vector<glm::ivec3> cells = tileCellsOf(box);
    if (std::ranges::none_of(cells, [&](glm::ivec3 cell) { return tileAt(cell) != nullptr; })) return readOriginal(box);
    const Tile& first = tileAt(cells.front());
    const bool isOneTile = cells.size() == 1 && box.size == boxAt(cells.front()).size && first->size() > 1;
    return isOneTile ? first->view(0, shapeOf(box)) : copyOf(box);
}

Array EditedSource::copyOf(const VoxelBox& box) const {
    requireInside(grid_, box);
    const std::vector<glm::ivec3> cells = tileCellsOf(box);
    Array voxels(grid_.type, shapeOf(box));
    const HostEdit<std::byte> bytes = voxels.editBytes();
    if (std::ranges::any_of(cells, [&](glm::ivec3 cell) { return tileAt(cell) == nullptr; }))
        std::memcpy(bytes.span().data(), readOriginal(box).bytes().data(), bytes.span().size());
    for (const glm::ivec3 cell : cells) {
        const Tile& tile = tileAt(cell);
        if (!tile) continue;
        if (tile->size() > 1) {
            copyOverlap(tile->bytes(), boxAt(cell), bytes.span(), box);
        } else {
            const VoxelBox part = overlapOf(boxAt(cell), box);
            copyOverlap(repeatedElement(tile->bytes(), voxelsIn(part)), part, bytes.span(), box);
        }
    }
    return voxels;
}

std::shared_ptr<const EditedSource> EditedSource::edited(std::span<const VoxelBox> boxes,
                                                         const std::function<Array(const VoxelBox&)>& voxelsOf,
                                                         const Progress& progress) const {
    std::set<std::size_t> met;
    for (const VoxelBox& box : boxes)
        for (const glm::ivec3 cell : tileCellsOf(overlapOf(box, {.size = grid_.size})))
            met.insert(indexIn(cells_, cell));
    const std::vector<std::size_t> indices(met.begin(), met.end());

    std::vector<Tile> made(indices.size());
    const auto make = [&](std::size_t job) {
        const glm::ivec3 cell = cellIn(cells_, indices[job]);
        const VoxelBox box = boxAt(cell);
        const Array voxels = voxelsOf(box);
        if (voxels.type() != grid_.type || voxels.size() != voxelsIn(box))
            throw Error("the edited voxels do not match their tile");
        if (!haveSameBits(voxels.bytes(), readOriginal(box).bytes())) made[job] = packedTile(voxels);
        if (areSameTile(made[job], tileAt(cell))) made[job] = tileAt(cell);
    };
    forEachInParallel(indices.size(), make, progress);

    const auto next = std::make_shared<EditedSource>(*this);
    for (std::size_t job = 0; job < indices.size(); ++job) {
        const glm::ivec3 cell = cellIn(cells_, indices[job]);
        if (made[job] == tileAt(cell)) continue;
        const auto row = std::make_shared<Row>(*next->rows_[rowOf(cell)]);
        (*row)[cell.x] = made[job];
        next->rows_[rowOf(cell)] = row;
    }
    return next;
}

std::vector<VoxelBox> EditedSource::changesFrom(const EditedSource* other) const {
    std::vector<VoxelBox> runs;
    bool isInRun = false;
    for (const glm::ivec3 cell : tileCellsOf({.size = grid_.size})) {
        const bool differs = other != nullptr ? !areSameTile(tileAt(cell), other->tileAt(cell)) : !!tileAt(cell);
        if (differs && isInRun && cell.x > 0) {
            runs.back().size.x += boxAt(cell).size.x;
        } else if (differs) {
            runs.push_back(boxAt(cell));
        }
        isInRun = differs;
    }
    return runs;
}

std::optional<std::vector<VoxelBox>> changesBetween(const VolumeField& one, const VolumeField& other) {
    const EditedSource *first = versionIn(one), *second = versionIn(other);
    const auto isVersionOf = [](const EditedSource* version, const VolumeField& field) {
        return version != nullptr && version->original().volume.source == field.volume.source &&
               version->original().field == field.field;
    };
    if (isVersionOf(first, other)) return first->changesFrom(nullptr);
    if (isVersionOf(second, one)) return second->changesFrom(nullptr);
    if (first != nullptr && second != nullptr && first->sharesHistoryWith(*second)) return first->changesFrom(second);
    return std::nullopt;
}

} // namespace voxray
