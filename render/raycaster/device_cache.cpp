#include "render/raycaster/device_cache.hpp"

#include "compute/device/opencl.hpp"
#include "compute/volume/edited_source.hpp"
#include "render/bricks/large_fields.hpp"

#include <utility>

namespace voxray {

namespace {

/// In scenes. All views of a window have had a frame by then.
constexpr std::uint64_t longestRound = 128;

FieldIndex indexAt(const Field& field, int timepoint) {
    return {field.index.channel, std::min(timepoint, field.volume.info.timepoints - 1)};
}

void dropBricks(DeviceCache::Entry& entry) {
    entry.residentLevels.remove_if(
        [](const DeviceCache::ResidentLevel& resident) { return resident.field.pool() != nullptr; });
    entry.pool.reset();
}

/// All that the layers use must stay, or their paths and their light volumes would start anew with every frame.
void dropOldClassifications(DeviceCache::Entry& entry, std::span<const RenderLayer> layers) {
    const std::size_t classificationsPerLayer = 4; // the 3D view's, its preview's, the slices', and one for undo
    const std::size_t users = std::ranges::count_if(layers, [&](const RenderLayer& layer) {
        return layer.field->volume.source == entry.source && layer.field->index.channel == entry.index.channel;
    });
    for (DeviceCache::ResidentLevel& resident : entry.residentLevels)
        while (resident.classifications.size() > classificationsPerLayer * std::max<std::size_t>(users, 1))
            resident.classifications.pop_back();
}

/// A launch reads only images or only buffers. Hidden layers count, so that showing one uploads no other again.
bool suitsImages(const RenderScene& scene, const Device& device) {
    const bool hasOneField = scene.layers.size() == 1 && !scene.layers.front().colours[0];
    if (needsBricks(scene, device, Tracer::Image)) return hasOneField && needsBricks(scene, device, Tracer::Buffer);
    return hasOneField || std::ranges::all_of(scene.layers, [&](const RenderLayer& layer) {
               return canHold(Tracer::Image, device.info(), layer.field->volume.info);
           });
}

std::shared_ptr<const Field> fieldAtLevel(const DeviceCache::Entry& entry, std::size_t level) {
    if (level == 0) return entry.field;
    return std::make_shared<const Field>(Field{.volume = entry.levels[level].volume, .summary = entry.field->summary});
}

} // namespace

DeviceCache::DeviceCache(Device device, std::vector<Tracer> tracers)
    : device_(std::move(device)),
      mostArgumentBytes_(cl::Device(device_.info().id, true).getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>()),
      tracers_(std::move(tracers)) {}

// Views, or a view and an export, that show different fields would otherwise take each other's pools in every frame.
std::size_t DeviceCache::poolsFor(const RenderScene& scene) const {
    const std::vector<std::shared_ptr<const Field>> shown = shownFieldsOf(scene);
    const std::size_t others = std::ranges::count_if(entries_, [&](const Entry& entry) {
        return now_ < entry.takesTurnsUntil && std::ranges::none_of(shown, [&](const auto& field) {
                   return field->volume.source == entry.source && indexAt(*field, scene.timepoint) == entry.index;
               });
    });
    // The timepoints of a short loop come back too.
    return std::min(shown.size() + others, 2 * std::max(shown.size(), scene.layers.size()));
}

void DeviceCache::keepOnlyFor(const RenderScene& scene) {
    ++now_;
    std::vector<Tracer> usable = tracers_;
    if (usable.front() == Tracer::Image && !suitsImages(scene, device_)) std::erase(usable, Tracer::Image);
    if (std::exchange(usable_, usable) != usable) entries_.clear();
    const std::size_t pools = needsBricks(scene, device_, usable_.front()) ? poolsFor(scene) : 0;
    if (const std::size_t before = std::exchange(poolCount_, pools); (before > 0) != (pools > 0)) {
        entries_.clear();
    } else if (before != pools) {
        for (Entry& entry : entries_) dropBricks(entry);
    }

    std::set<const VoxelSource*> wanted;
    channelsInScene_.clear();
    for (const RenderLayer& layer : scene.layers) {
        for (const auto& field : {layer.field, layer.colours[0], layer.colours[1], layer.colours[2]}) {
            if (!field) continue;
            wanted.insert(field->unedited());
            channelsInScene_.emplace(field->volume.source.get(), field->index.channel);
        }
    }
    entries_.remove_if([&](const Entry& entry) { return !wanted.contains(entry.field->unedited()); });
    for (Entry& entry : entries_) dropOldClassifications(entry, scene.layers);

    // A pack of two fields is twice their size, and they stay, for the other modes.
    std::size_t bytes = 0, largest = 0;
    for (const std::shared_ptr<const Field>& field : shownFieldsOf(scene)) {
        bytes += bytesOnDevice(field->volume.info);
        largest = std::max(largest, bytesOnDevice(field->volume.info));
    }
    hasRoomForPacks_ = !isInBricks() && 6 * bytes <= device_.memoryLimit() &&
                       kernel::packedChannels * largest <= device_.info().maxAllocationBytes;
    std::erase_if(packs_, [&](const auto& pack) { return !hasRoomForPacks_ || pack.second.isStale(); });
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

// A few stay, for the other views.
void DeviceCache::dropOldEditsOf(const Field& field) {
    const int mostKept = 2;
    int kept = 0;
    entries_.remove_if([&](const Entry& entry) {
        return entry.field->origin == field.origin && entry.lastUse != now_ && ++kept > mostKept;
    });
}

// Edits with another history are left alone. They are another view's, and the two would overwrite each other in turn.
std::optional<DeviceCache::ResidentLevel> DeviceCache::updatedTo(const std::shared_ptr<const Field>& field) {
    if (isInBricks()) return std::nullopt;
    for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
        if (entry->residentLevels.empty() || channelsInScene_.contains({entry->source.get(), entry->index.channel}))
            continue;
        const auto changes = changesBetween({entry->field->volume, entry->index}, {field->volume, field->index});
        DeviceField& old = entry->residentLevels.front().field;
        if (!changes || !old.canBecome(device_, *field, usable_)) continue;
        const std::size_t mostBoxesOfStroke = 32;
        const bool isStroke = changes->size() <= mostBoxesOfStroke && old.field().summary.range == field->summary.range;
        ResidentLevel updated = std::move(entry->residentLevels.front());
        entries_.erase(entry);
        updated.field.become(device_, field, *changes);
        // Those of values depend on the summary, and are made anew.
        updated.classifications.remove_if(
            [&](const DeviceClassification& one) { return !isStroke || !one.classification().labels; });
        for (DeviceClassification& kept : updated.classifications)
            kept.followEdit(device_, updated.field, *changes, ++classificationsMade_);
        return updated;
    }
    return std::nullopt;
}

DeviceCache::Entry& DeviceCache::entryFor(const RenderLayer& layer, int timepoint, const Progress& progress) {
    const Volume& volume = layer.field->volume;
    const FieldIndex index = indexAt(*layer.field, timepoint);
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.source == volume.source && entry.index == index; });
    if (found != entries_.end()) {
        const std::uint64_t absence = now_ - found->lastUse;
        if (absence > 1 && absence < longestRound) found->takesTurnsUntil = now_ + longestRound;
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        Entry entry{volume.source, index, atTimepoint(layer.field, timepoint, progress)};
        if (std::optional<ResidentLevel> updated = updatedTo(entry.field)) {
            entry.residentLevels.push_back(std::move(*updated));
        } else {
            if (layer.field->origin) dropOldEditsOf(*layer.field);
            makeRoomFor(isInBricks() ? 0 : bytesOnDevice(volume.info));
        }
        const Interpolation downsampling = layer.labels ? Interpolation::Nearest : Interpolation::Linear;
        if (isInBricks()) entry.levels = pyramidLevelsOf(*entry.field, downsampling, device_.memoryLimit(), progress);
        entries_.push_front(std::move(entry));
    }
    entries_.front().lastUse = now_;
    return entries_.front();
}

DeviceCache::ResidentLevel& DeviceCache::wholeLevelOf(Entry& entry, std::size_t level, const Progress& progress) {
    for (ResidentLevel& resident : entry.residentLevels)
        if (resident.field.pool() == nullptr && resident.field.level() == level) return resident;
    ++uploads_;
    return entry.residentLevels.emplace_back(
        ResidentLevel{DeviceField(device_, fieldAtLevel(entry, level), usable_, progress, level)});
}

DeviceCache::ResidentLevel& DeviceCache::brickedLevelOf(Entry& entry, std::size_t level) {
    for (ResidentLevel& resident : entry.residentLevels)
        if (resident.field.pool() != nullptr && resident.field.level() == level) return resident;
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
    return entry.residentLevels.emplace_back(
        ResidentLevel{DeviceField(fieldAtLevel(entry, level), entry.pool, level, tracer)});
}

ChannelPack& DeviceCache::packOf(std::size_t index, std::span<const DeviceField* const> fields) {
    ChannelPack& pack = packs_[index];
    if (!pack.holds(fields)) pack.fill(device_, fields);
    return pack;
}

DeviceClassification& DeviceCache::classificationFor(ResidentLevel& resident, Classification classification) {
    std::list<DeviceClassification>& classifications = resident.classifications;
    const auto found = std::ranges::find(classifications, classification, &DeviceClassification::classification);
    if (found != classifications.end()) {
        classifications.splice(classifications.begin(), classifications, found);
        return classifications.front();
    }
    return classifications.emplace_front(resident.field, std::move(classification), ++classificationsMade_);
}

} // namespace voxray
