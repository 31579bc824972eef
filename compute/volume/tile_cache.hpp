#pragma once

#include "compute/volume/volume.hpp"

#include <future>
#include <list>
#include <map>
#include <mutex>

namespace voxray {

/// Keeps what was decoded last, for volumes that are stored in chunks: neighbouring bricks lie in the same ones, and so
/// do consecutive slabs. Any thread may read.
class TileCache {
public:
    explicit TileCache(std::size_t bytes) : capacity_(bytes) {}

    /// As the volume's source gives it. `chunkShape` is what that decodes whole. The source must outlive this.
    Array read(const Volume& volume, glm::ivec3 chunkShape, const VoxelBox& box);

private:
    using Key = std::pair<const VoxelSource*, std::array<int, 8>>;
    using Voxels = std::shared_future<std::shared_ptr<const Array>>;
    struct Tile {
        Key key;
        std::size_t bytes;
        Voxels voxels;
    };

    std::optional<glm::ivec3> tileSizeFor(const VolumeInfo& info, glm::ivec3 chunkShape, const VoxelBox& box) const;
    std::shared_ptr<const Array> tileOf(const Volume& volume, const VoxelBox& box);
    void forget(const Key& key);

    std::size_t capacity_;
    std::mutex mutex_;
    std::list<Tile> tiles_; // the latest first
    std::map<Key, std::list<Tile>::iterator> places_;
    std::size_t held_ = 0;
};

} // namespace voxray
