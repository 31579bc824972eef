#include "render/raycaster/device_cache.hpp"

#include <set>
#include <utility>

namespace voxray {
namespace {

std::size_t bytesOnDevice(const VolumeInfo& info) {
    return info.voxelCount() * std::min<std::size_t>(sizeInBytes(info.type), 4);
}

} // namespace

void DeviceCache::keepOnlyFor(const Scene& scene) {
    ++now_;
    // Whatever may go to the kernel for several layers is kept in buffers, so that no switch of mode uploads it again.
    std::vector<Tracer> usable = tracers_;
    if (scene.layers.size() > 1 || (!scene.layers.empty() && scene.layers.front().kind != LayerKind::Values))
        std::erase(usable, Tracer::Image);
    if (std::exchange(usable_, usable) != usable) entries_.clear();

    std::set<const VoxelSource*> wanted;
    for (const Layer& layer : scene.layers) {
        wanted.insert(layer.field->volume.source.get());
        if (layer.colours[0]) wanted.insert(layer.colours[0]->volume.source.get());
    }
    entries_.remove_if([&](const Entry& entry) { return !wanted.contains(entry.source.get()); });
    cleaner_.keepOnlyFor(scene.layers);
    const std::size_t mostLooks = 4; // the 3D view's and the slices', with room for a copy of the layer
    for (Entry& entry : entries_)
        while (entry.looks.size() > mostLooks) entry.looks.pop_back();
}

void DeviceCache::makeRoomFor(std::size_t bytes) {
    // Hidden layers and other timepoints stay while there is plenty of room.
    const std::size_t mostEntries = 64, plenty = device_.info().memoryBytes / 4;
    for (const Entry& entry : entries_) bytes += bytesOnDevice(entry.field.field().volume.info);
    while (!entries_.empty() && entries_.back().lastUse != now_ && (bytes > plenty || entries_.size() >= mostEntries)) {
        bytes -= bytesOnDevice(entries_.back().field.field().volume.info);
        entries_.pop_back();
    }
}

std::shared_ptr<const Field> DeviceCache::cleaned(std::shared_ptr<const Field> field, const Hiding& hiding,
                                                  const Progress& progress) {
    if (!hiding.cleaning.guide) return field;
    // Each stroke makes another copy of the voxels. A few stay, for the other views and for undo.
    const int mostKept = 2;
    int kept = 0;
    entries_.remove_if([&](const Entry& entry) {
        return entry.source == field->volume.source && entry.index == field->index && entry.hiding.cleaning.guide &&
               entry.lastUse != now_ && ++kept > mostKept;
    });
    // The summary stays, since looks are chosen from all of the data.
    auto rest = std::make_shared<Field>(*field);
    rest->volume = cleaner_.cleaned(field->volume, {&field->index.channel, 1}, {&field->index.timepoint, 1},
                                    hiding.cleaning, hiding.fill, progress);
    rest->index = {};
    rest->summary.hasGaps = rest->summary.hasGaps || !hiding.fill;
    if (hiding.fill) rest->summary.range.include(*hiding.fill);
    return rest;
}

DeviceCache::Entry& DeviceCache::entryFor(const std::shared_ptr<const Field>& field, int timepoint,
                                          const Hiding& hiding, const Progress& progress) {
    const Volume& volume = field->volume;
    const FieldIndex index{field->index.channel, std::min(timepoint, volume.info.timepoints - 1)};
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.source == volume.source && entry.index == index && entry.hiding == hiding;
    });
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        makeRoomFor(bytesOnDevice(volume.info));
        entries_.push_front(
            {volume.source, index, hiding,
             DeviceField(device_, cleaned(atTimepoint(field, timepoint), hiding, progress), usable_, progress)});
        ++uploads_;
    }
    entries_.front().lastUse = now_;
    return entries_.front();
}

DeviceLook& DeviceCache::lookFor(Entry& entry, Look look) {
    std::list<DeviceLook>& looks = entry.looks;
    const auto found = std::ranges::find(looks, look, &DeviceLook::look);
    if (found != looks.end()) {
        looks.splice(looks.begin(), looks, found);
        return looks.front();
    }
    return looks.emplace_front(device_, entry.field, std::move(look), ++looksMade_);
}

} // namespace voxray
