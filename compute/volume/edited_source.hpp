#pragma once

#include "compute/volume/volume.hpp"

#include <functional>

namespace voxray {

/// One version of an edited field: its original, and the tiles that differ from that. It never changes. Tiles are
/// copied on write and shared between versions, so a snapshot costs only what was edited.
class EditedSource final : public VoxelSource {
public:
    static constexpr int tileSide = 32;

    /// Begins a history of versions. The original is read tile by tile, so it should not be streamed.
    explicit EditedSource(VolumeField original);

    Array read(const VoxelBox& box) const override;
    /// The same, but never read-only.
    Array copyOf(const VoxelBox& box) const;

    /// The next version, in which each tile that meets one of the boxes holds what `voxelsOf` gives for the whole tile.
    /// That is called from several threads.
    std::shared_ptr<const EditedSource> edited(std::span<const VoxelBox> boxes,
                                               const std::function<Array(const VoxelBox& tile)>& voxelsOf,
                                               const Progress& progress = {}) const;

    /// The runs of tiles in which it differs from another version of the same original or, given none, from that.
    std::vector<VoxelBox> changesFrom(const EditedSource* other) const;

    const VolumeField& original() const { return *original_; }
    bool sharesHistoryWith(const EditedSource& other) const { return original_ == other.original_; }
    /// All of the grid's, edited or not.
    std::vector<VoxelBox> tiles() const { return tilesMeeting({.size = grid_.size}); }
    std::vector<VoxelBox> tilesMeeting(const VoxelBox& box) const;

private:
    /// Null where the original stands, and one element where all voxels are alike.
    using Tile = std::shared_ptr<const Array>;
    using Row = std::vector<Tile>;

    std::size_t rowOf(glm::ivec3 cell) const { return static_cast<std::size_t>(cell.z) * cells_.y + cell.y; }
    const Tile& tileAt(glm::ivec3 cell) const { return (*rows_[rowOf(cell)])[cell.x]; }
    VoxelBox boxAt(glm::ivec3 cell) const;
    Array readOriginal(const VoxelBox& box) const;

    std::shared_ptr<const VolumeField> original_;
    VolumeInfo grid_;
    glm::ivec3 cells_;
    std::vector<std::shared_ptr<const Row>> rows_; ///< shared too, or a snapshot would grow with the volume
};

/// One channel that is edited at any of its timepoints.
class EditedSeries final : public VoxelSource {
public:
    explicit EditedSeries(std::vector<std::shared_ptr<const EditedSource>> each) : timepoints(std::move(each)) {}

    Array read(const VoxelBox& box) const override {
        return timepoints.at(box.field.timepoint)->read({box.origin, box.size});
    }

    const std::vector<std::shared_ptr<const EditedSource>> timepoints;
};

/// The boxes outside which two fields have the same voxels, if they are versions with one history, or one is the
/// other's original.
std::optional<std::vector<VoxelBox>> changesBetween(const VolumeField& one, const VolumeField& other);

} // namespace voxray
