#include "app/formats/readers/zarr/zarr_chunks.hpp"

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"
#include "compute/parallel.hpp"

#include <QFloat16>
#include <QSet>

#include <bit>
#include <cstring>

namespace voxray {
namespace {

/// Bytes in one of the array's files.
struct StoredRange {
    QString key;
    std::int64_t offset = 0;
    std::int64_t length = 0;
};

/// A chunk or a shard.
struct Piece {
    ArrayBox box;
    std::optional<StoredRange> range; ///< nothing if it is not stored
};

Error damagedFile(const ZarrArray& array, const QString& key, const std::string& detail) {
    return Error{"its file " + inQuotes(array.node.pathTo(key)) + " is damaged: " + detail +
                 "; copy or download it again"};
}

/// Finds an array's files. What cannot be reached must not pass for what was left out on purpose.
class ChunkFiles {
public:
    explicit ChunkFiles(const ZarrArray& array) : array_(array) {}

    /// The whole file at a place in the grid, unless there is none.
    std::optional<StoredRange> at(const Extents& position) {
        const QString key = array_.keyOf(position);
        if (const QString folder = folderOf(key); folder != lastFolder_) {
            lastFolderExists_ = exists(folder);
            lastFolder_ = folder;
            misses_ = 0;
            listing_.reset();
        }
        if (!lastFolderExists_ || (listing_ && !listing_->contains(key.mid(key.lastIndexOf('/') + 1))))
            return std::nullopt;
        const StorePath file = array_.node.folder / key;
        const FileState state = file.state();
        if (state.kind == EntryKind::File) return StoredRange{key, 0, state.size};
        if (state.kind != EntryKind::Absent) throw damagedFile(array_, key, "it is a folder, a pipe or a broken link");
        if (++misses_ == missesBeforeListing) list(file.parent());
        return std::nullopt;
    }

private:
    /// Asking the store for each file of a very sparse array takes far longer than listing their folder.
    static constexpr int missesBeforeListing = 1000;

    static QString folderOf(const QString& key) { return key.left(std::max<qsizetype>(key.lastIndexOf('/'), 0)); }

    void list(const StorePath& folder) {
        QSet<QString> names;
        const auto note = [&](const FolderEntry& entry) {
            names += entry.name;
            return true;
        };
        if (folder.list(note)) listing_ = std::move(names);
    }

    bool exists(const QString& folder) const {
        if (folder.isEmpty()) return true;
        if (!exists(folderOf(folder))) return false;
        const StorePath path = array_.node.folder / folder;
        if ((path / ".").isFolder()) return true;
        if (path.state().kind == EntryKind::Absent) return false;
        throw Error("its part " + inQuotes(array_.node.pathTo(folder)) +
                    " is not a folder that can be entered; check its permissions, or copy it again");
    }

    const ZarrArray& array_;
    QString lastFolder_;
    bool lastFolderExists_ = true;
    int misses_ = 0;
    std::optional<QSet<QString>> listing_;
};

/// Fills `into` with elements of `type` in the host's byte order.
void decode(const ZarrArray& array, const StoredRange& range, const ZarrEncoding& encoding, ElementType type,
            std::span<std::byte> into) {
    const bool isRaw = encoding.codecs.empty();
    if (isRaw ? range.length != std::ssize(into) : std::size_t(range.length) > mostEncodedBytes(into.size()))
        throw damagedFile(array, range.key,
                          "it has " + std::to_string(range.length) + " bytes for a chunk of " +
                              std::to_string(into.size()));
    InputFile file(array.node.folder / range.key, FileRole::Data);
    file.seek(range.offset);
    std::optional<std::string> fault;
    if (!isRaw) {
        const QByteArray encoded = file.read(range.length);
        fault = undoCodecs(encoding.codecs, std::as_bytes(std::span(encoded.constData(), encoded.size())), into);
    } else if (file.read(into) != into.size()) {
        fault = "it is truncated";
    }
    if (fault) throw damagedFile(array, range.key, *fault);
    if (encoding.bigEndian != (std::endian::native == std::endian::big)) swapBytes(into, type);
}

/// An offset and a length for each chunk of the shard.
std::vector<std::uint64_t> readIndex(const ZarrArray& array, const StoredRange& shard, std::int64_t chunkCount) {
    const ShardIndexLayout& layout = *array.shardIndex;
    const auto length = static_cast<std::int64_t>(2 * chunkCount * sizeof(std::uint64_t) +
                                                  layout.encoding.codecs.size() * sizeof(std::uint32_t));
    if (length > shard.length) throw damagedFile(array, shard.key, "it is too short for its index");
    std::vector<std::uint64_t> index(2 * chunkCount);
    decode(array, {shard.key, layout.isAtEnd ? shard.length - length : 0, length}, layout.encoding, ElementType::UInt64,
           std::as_writable_bytes(std::span(index)));
    return index;
}

/// Calls `found` for each chunk of a stored shard that touches `wanted`.
void findInShard(const ZarrArray& array, const Piece& shard, const ArrayBox& wanted,
                 const std::function<void(Piece)>& found) {
    const Tiling all(shard.box, array.chunkShape), touching(overlapOf(shard.box, wanted), array.chunkShape);
    limits::checkedCount(all.count(), limits::chunks, "chunks in a shard");
    const std::vector<std::uint64_t> index = readIndex(array, *shard.range, all.count());
    const AxisOrder& order = array.shardIndex->encoding.order;
    const ArrayBox indexed = inOrder(all.positions(), order);
    const auto fileLength = static_cast<std::uint64_t>(shard.range->length);
    for (std::int64_t chunk = 0; chunk < touching.count(); ++chunk) {
        const std::int64_t slot = offsetIn(indexed, inOrder(touching.position(chunk), order));
        const std::uint64_t offset = index[2 * slot], length = index[2 * slot + 1];
        if (offset == UINT64_MAX && length == UINT64_MAX)
            found({touching.cell(chunk)});
        else if (offset <= fileLength && length <= fileLength - offset)
            found({touching.cell(chunk), StoredRange{shard.range->key, std::int64_t(offset), std::int64_t(length)}});
        else
            throw damagedFile(array, shard.range->key, "its index points past its end");
    }
}

/// Both boxes are in the stored order.
void copyChunk(const ZarrArray& array, const StoredRange& range, const ArrayBox& chunk, const ArrayBox& box,
               std::span<std::byte> into) {
    const std::size_t storedBytes = sizeInBytes(array.storedType()), bytes = sizeInBytes(array.type);
    const std::int64_t chunkLength = productOf(chunk.size);
    std::unique_ptr<std::byte[]> decoded;
    forEachSharedRun(chunk, box, [&](std::int64_t from, std::int64_t to, std::int64_t count) {
        const std::span<std::byte> run = into.subspan(to * bytes, count * bytes);
        // An array that is all one chunk would otherwise be in memory twice.
        if (count == chunkLength && !array.isHalfFloat) return decode(array, range, array.encoding, array.type, run);
        if (!decoded) {
            decoded = std::make_unique_for_overwrite<std::byte[]>(chunkLength * storedBytes);
            decode(array, range, array.encoding, array.storedType(), {decoded.get(), chunkLength * storedBytes});
        }
        const std::byte* const source = &decoded[from * storedBytes];
        if (array.isHalfFloat)
            qFloatFromFloat16(reinterpret_cast<float*>(run.data()), reinterpret_cast<const qfloat16*>(source), count);
        else
            std::memcpy(run.data(), source, run.size());
    });
}

/// Both boxes are in the stored order.
void fillPiece(const ZarrArray& array, const ArrayBox& piece, const ArrayBox& box, std::span<std::byte> into) {
    withElementType(array.type, [&]<class T>(T fill) {
        std::memcpy(static_cast<void*>(&fill), array.fillValue.constData(), sizeof fill);
        forEachSharedRun(overlapOf(piece, box), box, [&](std::int64_t, std::int64_t to, std::int64_t count) {
            std::fill_n(reinterpret_cast<T*>(into.data()) + to, count, fill);
        });
    });
}

/// How many chunks to find before decoding them together. Huge ones go a few at a time, which bounds their memory.
std::size_t batchLength(std::size_t bytesInChunk, std::size_t bytesInBox) {
    constexpr std::size_t usualLength = 4096, spareBytes = std::size_t{128} << 20;
    const std::size_t atOnce = std::max<std::size_t>(std::max(spareBytes, bytesInBox / 8) / bytesInChunk, 1);
    return atOnce < coreCount() ? atOnce : usualLength;
}

} // namespace

std::int64_t readZarrBox(const ZarrArray& array, const ArrayBox& box, std::span<std::byte> into,
                         const Progress& progress) {
    const auto storedBytes = static_cast<std::int64_t>(sizeInBytes(array.storedType()));
    const ArrayBox storedBox = inOrder(box, array.encoding.order);
    const std::size_t fullBatch = batchLength(productOf(array.chunkShape) * storedBytes, into.size());
    const bool fillsWithZeros = array.fillValue.count('\0') == array.fillValue.size();
    std::vector<Piece> batch;
    double fractionFound = 0, fractionDone = 0;
    const auto finishBatch = [&] {
        const auto place = [&](std::size_t at) {
            const ArrayBox piece = inOrder(batch[at].box, array.encoding.order);
            if (batch[at].range)
                copyChunk(array, *batch[at].range, piece, storedBox, into);
            else
                fillPiece(array, piece, storedBox, into);
        };
        forEachInParallel(batch.size(), place, stage(progress, fractionDone, fractionFound));
        fractionDone = fractionFound;
        batch.clear();
    };
    std::int64_t elementsFound = 0;
    const auto add = [&](Piece piece) {
        elementsFound += productOf(overlapOf(piece.box, box).size);
        fractionFound = static_cast<double>(elementsFound) / static_cast<double>(productOf(box.size));
        if (piece.range || !fillsWithZeros) batch.push_back(std::move(piece));
        if (batch.size() == fullBatch) finishBatch();
    };

    const Tiling grid(box, array.fileShape);
    ChunkFiles files(array);
    std::int64_t absentFiles = 0;
    for (std::int64_t index = 0; index < grid.count(); ++index) {
        report(progress, fractionDone);
        Piece file{grid.cell(index), files.at(grid.position(index))};
        absentFiles += !file.range;
        if (file.range && array.shardIndex)
            findInShard(array, file, box, add);
        else
            add(std::move(file));
    }
    finishBatch();
    return absentFiles;
}

bool storesAnyOf(const ZarrArray& array, const ArrayBox& box) {
    const Tiling grid(box, array.fileShape);
    ChunkFiles files(array);
    bool isStored = false;
    for (std::int64_t index = 0; index < grid.count() && !isStored; ++index) {
        const Piece file{grid.cell(index), files.at(grid.position(index))};
        if (file.range && !array.shardIndex) return true;
        if (file.range) findInShard(array, file, box, [&](const Piece& chunk) { isStored = isStored || chunk.range; });
    }
    return isStored;
}

} // namespace voxray
