#pragma once

#include "compute/progress.hpp"

#include <QString>

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <span>

namespace voxray {

enum class EntryKind {
    Absent,
    Unreachable, ///< a broken link, or behind a folder that cannot be entered, so perhaps not absent on purpose
    File,
    Folder,
    Special ///< a pipe or a device
};

/// Since the epoch, by the store's clock.
using FileTime = std::chrono::nanoseconds;

struct FileState {
    EntryKind kind = EntryKind::Absent;
    std::int64_t size = 0;
    FileTime modified{};
    FileTime changed{}; ///< which a copy cannot keep, as it may `modified`

    bool exists() const { return kind != EntryKind::Absent && kind != EntryKind::Unreachable; }
    bool operator==(const FileState&) const = default;
};

struct FolderEntry {
    QString name;
    EntryKind kind = EntryKind::File; ///< of what a link leads to
    bool isLink = false;

    bool isHidden() const { return name.startsWith('.'); }
};

/// The bytes of one file, for one thread at a time.
class RangeReader {
public:
    virtual ~RangeReader() = default;

    virtual std::int64_t size() const = 0;
    /// Fills `into` unless the file ends first, and returns the count.
    virtual std::size_t read(std::int64_t offset, std::span<std::byte> into) = 0;
};

/// Where readers get their bytes. A key is a path with '/' between its names, among which may be "", "." and "..".
/// Any thread may call it. A failure is an `Error` without a subject, "cannot be read (cause); way out", and is never
/// passed off as absence.
class Store {
public:
    /// Returns whether to go on.
    using EntryVisitor = std::function<bool(const FolderEntry&)>;

    virtual ~Store() = default;

    /// Links are followed.
    virtual FileState stateOf(const QString& key) const = 0;
    /// Of a key that is a `File`.
    virtual std::unique_ptr<RangeReader> open(const QString& key) const = 0;
    /// In no fixed order. False if it is no folder, or one that cannot be listed.
    virtual bool list(const QString& folderKey, const EntryVisitor& visit) const = 0;

    /// Tells the file from those of all other stores, in this run and in later ones. The cache goes by it.
    virtual QString addressOf(const QString& key) const = 0;
    /// From the root, beginning with '/' or a drive, and without "." and "..".
    virtual QString absoluteKey(const QString& key) const;
    /// The same with its links resolved. Empty if nothing is there.
    virtual QString canonicalKey(const QString& key) const;
    /// An absolute one, for a library that opens files itself.
    virtual std::optional<QString> localPathOf(const QString& /*key*/) const { return std::nullopt; }

    /// For good, and from any thread: all that reads from it throws `Cancelled`. Unlike a `Progress`, this reaches the
    /// workers of a loop and the reads of a streamed volume.
    void cancel() { isCancelled_ = true; }
    /// Precedes each request. A store that waits also calls it meanwhile.
    void throwIfCancelled() const;

private:
    std::atomic<bool> isCancelled_ = false;
};

using SharedStore = std::shared_ptr<const Store>;

} // namespace voxray
