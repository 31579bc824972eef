#pragma once

#include "render/raycaster/channel_pack.hpp"

#include <list>
#include <map>
#include <set>

namespace voxray {

/// The fields and classifications that are on a device. What a scene has just asked for stays until the next
/// `keepOnlyFor`.
class DeviceCache {
public:
    /// One level of a field, whole or in bricks.
    struct ResidentLevel {
        DeviceField field;
        std::list<DeviceClassification> classifications; ///< the latest first
    };

    struct Entry {
        std::shared_ptr<const VoxelSource> source;
        FieldIndex index;
        std::shared_ptr<const Field> field; ///< at that timepoint
        std::vector<VolumeField> levels;    ///< as `pyramidLevelsOf` gives them, if the scene is in bricks
        std::shared_ptr<BrickPool> pool;
        std::list<ResidentLevel> residentLevels;
        std::uint64_t lastUse = 0;
        std::uint64_t takesTurnsUntil = 0; ///< with other fields, since it has come back soon after a scene without it
    };

    DeviceCache(Device device, std::vector<Tracer> tracers);

    /// Drops all that belongs to other volumes, or is stored in another way than this scene needs.
    void keepOnlyFor(const RenderScene& scene);
    /// Whether that scene needs them.
    bool isInBricks() const { return poolCount_ > 0; }

    /// An edited field takes over the entry of another of its versions, unless the scene has that too.
    Entry& entryFor(const RenderLayer& layer, int timepoint, const Progress& progress);
    ResidentLevel& wholeLevelOf(Entry& entry, std::size_t level, const Progress& progress);
    ResidentLevel& brickedLevelOf(Entry& entry, std::size_t level);
    DeviceClassification& classificationFor(ResidentLevel& resident, Classification classification);

    /// Whether the scene leaves room to copy all of its fields into packs.
    bool hasRoomForPacks() const { return hasRoomForPacks_; }
    /// `index` counts the packs of one picture.
    ChannelPack& packOf(std::size_t index, std::span<const DeviceField* const> fields);

    /// Those that the scene can use, fastest first.
    std::span<const Tracer> tracers() const { return usable_; }
    std::size_t mostArgumentBytes() const { return mostArgumentBytes_; }
    /// Of whole fields and of levels in bricks, but not of an edit's boxes.
    int uploads() const { return uploads_; }
    void clear() {
        entries_.clear();
        packs_.clear();
    }

private:
    std::size_t poolsFor(const RenderScene& scene) const;
    void makeRoomFor(std::size_t bytes);
    void dropOldEditsOf(const Field& field);
    std::optional<ResidentLevel> updatedTo(const std::shared_ptr<const Field>& field);

    Device device_;
    std::size_t mostArgumentBytes_;
    std::vector<Tracer> tracers_;
    std::vector<Tracer> usable_ = tracers_;
    std::size_t poolCount_ = 0; ///< that share the memory for bricks
    std::list<Entry> entries_;  // the latest first
    std::set<std::pair<const VoxelSource*, int>> channelsInScene_;
    std::map<std::size_t, ChannelPack> packs_;
    bool hasRoomForPacks_ = false;
    std::uint64_t now_ = 0;
    std::uint64_t classificationsMade_ = 0;
    int uploads_ = 0;
};

} // namespace voxray
