#include "app/formats/bytes/encoded_voxels.hpp"

#include "app/formats/bytes/voxel_file.hpp"
#include "app/formats/streaming/unpacked_volume.hpp"
#include "compute/volume/computed_source.hpp"

#include <list>

namespace voxray {
namespace {

/// Decodes on from where its last read ended, or else from a file's start.
class DecodingCursor {
public:
    DecodingCursor(const StoredVoxels& stored, const VolumeInfo& info)
        : stored_(stored), type_(info.type), bytesEach_(byteCountOf(info) / stored.paths.size()) {}

    std::int64_t position() const { return file_ < 0 ? 0 : file_ * bytesEach_ + voxelFile_->bytesRead(); }

    void read(std::int64_t offset, std::span<std::byte> into) {
        while (!into.empty()) {
            const std::int64_t file = offset / bytesEach_, within = offset % bytesEach_;
            const std::int64_t count = std::min(std::ssize(into), bytesEach_ - within);
            // No file counts as open until this read has gone well.
            if (std::exchange(file_, -1) != file || within < voxelFile_->bytesRead())
                voxelFile_.emplace(stored_.paths[file], stored_, type_, bytesEach_, Progress());
            voxelFile_->readOn(within, into.first(count), {});
            file_ = file;
            offset += count;
            into = into.subspan(count);
        }
    }

    /// A file's checksum is at its end.
    void readToEachEnd() {
        std::vector<std::byte> last(sizeInBytes(type_));
        for (qsizetype file = 1; file <= stored_.paths.size(); ++file) read(file * bytesEach_ - std::ssize(last), last);
    }

private:
    StoredVoxels stored_;
    ElementType type_;
    std::int64_t bytesEach_;
    std::optional<VoxelFile> voxelFile_;
    std::int64_t file_ = -1;
};

class EncodedVoxels {
public:
    EncodedVoxels(VolumeInfo info, StoredVoxels stored, const VoxelStrides& strides, const Allowance& allowance)
        : info_(std::move(info)), stored_(std::move(stored)), strides_(strides), allowance_(allowance) {}

    /// Several fields are read in any order, and each more than once, so they are unpacked if there is room.
    bool unpack(const Progress& progress) {
        constexpr std::int64_t decodedInNoTime = 1 << 16;
        const std::lock_guard lock(mutex_);
        if (hasTriedUnpacking_ || hasOneField() || byteCountOf(info_) <= decodedInNoTime) return unpacked_.has_value();
        const auto open = [stored = stored_, info = info_] {
            return std::bind_front(&DecodingCursor::read, std::make_shared<DecodingCursor>(stored, info));
        };
        unpacked_ = unpackedVolume({info_, strides_, open}, cacheKey(), allowance_, progress);
        hasTriedUnpacking_ = true;
        return unpacked_.has_value();
    }

    Array read(const VoxelBox& box) {
        if (unpack({})) return unpacked_->source->read(box);
        const std::lock_guard lock(mutex_);
        // Only a pass through all the voxels comes to the checksums by itself.
        const bool isInPass =
            hasOneField() && box.size.x == info_.size.x && box.size.y == info_.size.y && box.origin.z <= slicesChecked_;
        if (!isInPass && slicesChecked_ < info_.size.z) DecodingCursor(stored_, info_).readToEachEnd();
        Array voxels =
            readStridedBox(std::bind_front(&DecodingCursor::read, &cursorFor(box)), info_.type, strides_, box);
        slicesChecked_ = isInPass ? std::max(slicesChecked_, box.origin.z + box.size.z) : info_.size.z;
        return voxels;
    }

private:
    bool hasOneField() const { return info_.channels == 1 && info_.timepoints == 1; }

    CacheKey cacheKey() const {
        CacheKey key = cacheKeyOfFiles(stored_.paths.front().store, info_);
        key.subject += " unpacked from " + QString::number(stored_.start);
        for (const std::int64_t number : std::initializer_list<std::int64_t>{
                 static_cast<int>(info_.type), info_.size.x, info_.size.y, info_.size.z, info_.channels,
                 info_.timepoints, stored_.skippedBytes, stored_.bigEndian ? 1 : 0})
            key.state += ' ' + QString::number(number);
        for (const std::size_t stride : {strides_.x, strides_.y, strides_.z, strides_.channel, strides_.timepoint})
            key.state += ' ' + QString::number(stride);
        return key;
    }

    /// The nearest behind the box, so that going over each field a few times takes only as many passes. Each channel
    /// has its own, since writers read them by turns.
    DecodingCursor& cursorFor(const VoxelBox& box) {
        constexpr std::size_t mostPasses = 8;
        std::list<DecodingCursor>& cursors = cursors_[box.field.channel % cursors_.size()]; // the latest first
        const auto offset =
            static_cast<std::int64_t>(strides_.offsetOf(box.origin, box.field) * sizeInBytes(info_.type));
        const auto nearest = std::ranges::max_element(cursors, {}, [&](const DecodingCursor& cursor) {
            return cursor.position() <= offset ? cursor.position() : -1;
        });
        if (nearest != cursors.end() && nearest->position() <= offset) {
            cursors.splice(cursors.begin(), cursors, nearest);
        } else {
            if (cursors.size() == mostPasses) cursors.pop_back();
            cursors.emplace_front(stored_, info_);
        }
        return cursors.front();
    }

    VolumeInfo info_;
    StoredVoxels stored_;
    VoxelStrides strides_;
    Allowance allowance_;
    std::mutex mutex_; ///< guards the members below
    bool hasTriedUnpacking_ = false;
    std::optional<Volume> unpacked_;
    int slicesChecked_ = 0;
    std::array<std::list<DecodingCursor>, 16> cursors_;
};

} // namespace

VoxelsOnDisk encodedOnDisk(const VolumeInfo& info, const StoredVoxels& stored, const VoxelStrides& strides,
                           const Allowance& allowance) {
    const auto encoded = std::make_shared<EncodedVoxels>(info, stored, strides, allowance);
    return {.volume = computedVolume(info, std::bind_front(&EncodedVoxels::read, encoded)),
            .chunkShape = {info.size.x, info.size.y, 1},
            .unpack = std::bind_front(&EncodedVoxels::unpack, encoded)};
}

} // namespace voxray
