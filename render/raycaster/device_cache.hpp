#pragma once

#include "render/cleaning/cleaner.hpp"
#include "render/raycaster/device_look.hpp"

#include <list>

namespace voxray {

/// The fields and looks that are on a device. What a scene has just asked for stays until the next `keepOnlyFor`.
class DeviceCache {
public:
    /// What is hidden of a field, and the value that stands there; without one, gaps do.
    struct Hiding {
        Cleaning cleaning;
        std::optional<double> fill;

        bool operator==(const Hiding&) const = default;
    };

    /// One level of a field, whole or in bricks.
    struct Form {
        DeviceField field;
        std::list<DeviceLook> looks; ///< the latest first
    };

    struct Entry {
        std::shared_ptr<const VoxelSource> source;
        FieldIndex index;
        Hiding hiding;
        std::shared_ptr<const Field> field; ///< at that timepoint, less what is hidden
        std::vector<VolumeField> levels;    ///< as `levelsOf` gives them, if the scene is in bricks
        std::shared_ptr<BrickPool> pool;
        std::list<Form> forms;
        std::uint64_t lastUse = 0;
    };

    DeviceCache(Device device, std::vector<Tracer> tracers)
        : device_(std::move(device)), tracers_(std::move(tracers)) {}

    /// Drops all that belongs to other volumes, or is stored in another way than this scene needs.
    void keepOnlyFor(const Scene& scene);
    /// Whether that scene needs them.
    bool isInBricks() const { return poolCount_ > 0; }

    Entry& entryFor(const Layer& layer, int timepoint, const Hiding& hiding, const Progress& progress);
    Form& wholeFormOf(Entry& entry, std::size_t level, const Progress& progress);
    Form& brickedFormOf(Entry& entry, std::size_t level);
    DeviceLook& lookFor(Form& form, Look look);

    /// Those that the scene can use, fastest first.
    std::span<const Tracer> tracers() const { return usable_; }
    int uploads() const { return uploads_; }
    void clear();

private:
    void makeRoomFor(std::size_t bytes);
    std::shared_ptr<const Field> cleaned(std::shared_ptr<const Field> field, const Hiding& hiding,
                                         const Progress& progress);

    Device device_;
    Cleaner cleaner_{device_};
    std::vector<Tracer> tracers_;
    std::vector<Tracer> usable_ = tracers_;
    std::size_t poolCount_ = 0; ///< that share the memory for bricks
    std::list<Entry> entries_;  // the latest first
    std::uint64_t now_ = 0;
    std::uint64_t looksMade_ = 0;
    int uploads_ = 0;
};

} // namespace voxray
