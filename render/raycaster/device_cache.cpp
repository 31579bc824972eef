#include "render/raycaster/device_cache.hpp"

#include "render/bricks/large_fields.hpp"

#include <set>
#include <utility>

namespace voxray {

namespace {

void dropBricks(DeviceCache::Entry& entry) {
    entry.forms.remove_if([](const DeviceCache::Form& form) { return form.field.pool() != nullptr; });
    entry.pool.reset();
}

/// All that the layers use must stay, or their paths and their shade would start anew with every frame.
void dropOldLooks(DeviceCache::Entry& entry, std::span<const Layer> layers) {
    const std::size_t looksPerLayer = 4; // the 3D view's, its preview's, the slices', and one for undo
    const std::size_t users = std::ranges::count_if(layers, [&](const Layer& layer) {
        return layer.field->volume.source == entry.source && layer.field->index.channel == entry.index.channel;
    });
    for (DeviceCache::Form& form : entry.forms)
        while (form.looks.size() > looksPerLayer * std::max<std::size_t>(users, 1)) form.looks.pop_back();
}

std::shared_ptr<const Field> fieldAtLevel(const DeviceCache::Entry& entry, std::size_t level) {
    if (level == 0) return entry.field;
    return std::make_shared<const Field>(Field{.volume = entry.levels[level].volume, .summary = entry.field->summary});
}

} // namespace

void DeviceCache::keepOnlyFor(const Scene& scene) {
    ++now_;
    // Whatever may go to the kernel for several layers is kept in buffers, so that no switch of mode uploads it again.
    std::vector<Tracer> usable = tracers_;
    if (scene.layers.size() > 1 || (!scene.layers.empty() && scene.layers.front().kind != LayerKind::Values))
        std::erase(usable, Tracer::Image);
    if (std::exchange(usable_, usable) != usable) entries_.clear();
    const std::size_t pools = needsBricks(scene, device_, usable_.front()) ? shownFieldsOf(scene).size() : 0;
    if (const std::size_t before = std::exchange(poolCount_, pools); (before > 0) != (pools > 0)) {
        entries_.clear();
    } else if (before != pools) {
        for (Entry& entry : entries_) dropBricks(entry);
    }

    std::set<const VoxelSource*> wanted;
    for (const Layer& layer : scene.layers) {
        wanted.insert(layer.field->volume.source.get());
        if (layer.colours[0]) wanted.insert(layer.colours[0]->volume.source.get());
    }
    entries_.remove_if([&](const Entry& entry) { return !wanted.contains(entry.source.get()); });
    cleaner_.keepOnlyFor(scene.layers);
    for (Entry& entry : entries_) dropOldLooks(entry, scene.layers);
}

void DeviceCache::clear() {
    entries_.clear();
    cleaner_.keepOnlyFor({});
}

void DeviceCache::makeRoomFor(std::size_t bytes) {
    // Hidden layers and other timepoints stay while there is plenty of room.
    const std::size_t mostEntries = 64, limit = device_.memoryLimit();
    const std::size_t plenty =
        isInBricks() ? MemoryShares(limit).overviews : std::min(device_.info().memoryBytes / 4, limit / 2);
    const auto bytesOf = [](const Entry& entry) {
        return bytesOnDevice(entry.levels.empty() ? entry.field->volume.info : entry.levels.back().volume.info);
    };
    for (const Entry& entry : entries_) bytes += bytesOf(entry);
    while (!entries_.empty() && entries_.back().lastUse != now_ && (bytes > plenty || entries_.size() >= mostEntries)) {
        bytes -= bytesOf(entries_.back());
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
    rest->pyramid.reset();
    rest->summary.hasGaps = rest->summary.hasGaps || !hiding.fill;
    if (hiding.fill) rest->summary.range.include(*hiding.fill);
    return rest;
}

DeviceCache::Entry& DeviceCache::entryFor(const Layer& layer, int timepoint, const Hiding& hiding,
                                          const Progress& progress) {
    const Volume& volume = layer.field->volume;
    const FieldIndex index{layer.field->index.channel, std::min(timepoint, volume.info.timepoints - 1)};
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.source == volume.source && entry.index == index && entry.hiding == hiding;
    });
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        makeRoomFor(isInBricks() ? 0 : bytesOnDevice(volume.info));
        Entry entry{volume.source, index, hiding,
                    cleaned(atTimepoint(layer.field, timepoint, progress), hiding, progress)};
        const Interpolation thinning = layer.kind == LayerKind::Labels ? Interpolation::Nearest : Interpolation::Linear;
        if (isInBricks()) entry.levels = levelsOf(*entry.field, thinning, device_.memoryLimit(), progress);
        entries_.push_front(std::move(entry));
    }
    entries_.front().lastUse = now_;
    return entries_.front();
}

DeviceCache::Form& DeviceCache::wholeFormOf(Entry& entry, std::size_t level, const Progress& progress) {
    for (Form& form : entry.forms)
        if (form.field.pool() == nullptr && form.field.level() == level) return form;
    ++uploads_;
    return entry.forms.emplace_back(Form{DeviceField(device_, fieldAtLevel(entry, level), usable_, progress, level)});
}

DeviceCache::Form& DeviceCache::brickedFormOf(Entry& entry, std::size_t level) {
    for (Form& form : entry.forms)
        if (form.field.pool() != nullptr && form.field.level() == level) return form;
    ++uploads_;
    if (!entry.pool) {
        // Other timepoints and hidden layers give up theirs.
        std::size_t pools = 1;
        for (Entry& other : entries_)
            if (other.pool && ++pools > poolCount_ && other.lastUse != now_) dropBricks(other);
        const MemoryShares shares(device_.memoryLimit() / poolCount_);
        entry.pool = std::make_shared<BrickPool>(device_, entry.levels, sampleCodingOf(*entry.field), shares.bricks,
                                                 shares.bricksOnTheirWay);
    }
    const Tracer tracer = *std::ranges::find_if(usable_, [](Tracer one) { return one != Tracer::Image; });
    return entry.forms.emplace_back(Form{DeviceField(fieldAtLevel(entry, level), entry.pool, level, tracer)});
}

DeviceLook& DeviceCache::lookFor(Form& form, Look look) {
    std::list<DeviceLook>& looks = form.looks;
    const auto found = std::ranges::find(looks, look, &DeviceLook::look);
    if (found != looks.end()) {
        looks.splice(looks.begin(), looks, found);
        return looks.front();
    }
    return looks.emplace_front(device_, form.field, std::move(look), ++looksMade_);
}

} // namespace voxray
