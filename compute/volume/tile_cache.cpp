#include "compute/volume/tile_cache.hpp"

#include "compute/device/work_size.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <glm/common.hpp>

namespace voxray {

std::optional<glm::ivec3> TileCache::tileSizeFor(const VolumeInfo& info, glm::ivec3 chunkShape,
                                                 const VoxelBox& box) const {
    const auto bytesOf = [&](glm::ivec3 size) { return voxelsIn({.size = size}) * sizeInBytes(info.type); };
    if (chunkShape == glm::ivec3(1)) return {};
    if (box.size.x == info.size.x && box.size.y == info.size.y) {
        // A pass through the slices reads ahead to the end of their chunks, or as far as there is room.
        glm::ivec3 slab(info.size.x, info.size.y, std::min(chunkShape.z, info.size.z));
        while (slab.z > 1 && bytesOf(slab) * info.channels > capacity_) slab.z = divideRoundingUp(slab.z, 2);
        return slab.z > box.size.z ? std::optional(slab) : std::nullopt;
    }
    const glm::ivec3 least(32, 32, 1), tile = glm::min(divideRoundingUp(least, chunkShape) * chunkShape, info.size);
    return bytesOf(tile) <= capacity_ / 4 ? std::optional(tile) : std::nullopt;
}

void TileCache::forget(const Key& key) {
    const auto place = places_.find(key);
    if (place == places_.end()) return;
    const std::list<Tile>::iterator tile = place->second;
    held_ -= tile->bytes;
    places_.erase(place);
    tiles_.erase(tile);
}

std::shared_ptr<const Array> TileCache::tileOf(const Volume& volume, const VoxelBox& box) {
    const Key key{volume.source.get(),
                  {box.origin.x, box.origin.y, box.origin.z, box.size.x, box.size.y, box.size.z, box.field.channel,
                   box.field.timepoint}};
    std::unique_lock lock(mutex_);
    if (const auto place = places_.find(key); place != places_.end()) {
        tiles_.splice(tiles_.begin(), tiles_, place->second);
    } else {
        const std::size_t bytes = voxelsIn(box) * sizeInBytes(volume.info.type);
        while (!tiles_.empty() && held_ + bytes > capacity_) forget(tiles_.back().key);
        // The first thread to ask for its result decodes it, and the others wait for that.
        const auto decode = [&volume, box] { return std::make_shared<const Array>(volume.source->read(box)); };
        tiles_.push_front({key, bytes, std::async(std::launch::deferred, decode)});
        places_[key] = tiles_.begin();
        held_ += bytes;
    }
    const Voxels voxels = tiles_.front().voxels;
    lock.unlock();
    try {
        return voxels.get();
    } catch (...) {
        lock.lock();
        forget(key); // the drive may come back
        throw;
    }
}

Array TileCache::read(const Volume& volume, glm::ivec3 chunkShape, const VoxelBox& box) {
    requireInside(volume.info, box);
    const std::optional<glm::ivec3> tileSize = tileSizeFor(volume.info, chunkShape, box);
    if (!tileSize) return volume.source->read(box);

    Array voxels(volume.info.type, shapeOf(box));
    const HostEdit<std::byte> edit = voxels.editBytes();
    const glm::ivec3 first = box.origin / *tileSize, count = (box.origin + box.size - 1) / *tileSize - first + 1;
    // One after the other if they are slabs, whose own chunks keep all cores busy.
    const auto copyTile = [&](std::size_t index) {
        const VoxelBox tile =
            overlapOf({(first + cellIn(count, index)) * *tileSize, *tileSize, box.field}, {.size = volume.info.size});
        copyOverlap(tileOf(volume, tile)->bytes(), tile, edit.span(), box);
    };
    if (count.x * count.y > 1) {
        forEachInParallel(voxelsIn({.size = count}), copyTile);
    } else {
        for (int index = 0; index < count.z; ++index) copyTile(index);
    }
    return voxels;
}

} // namespace voxray
