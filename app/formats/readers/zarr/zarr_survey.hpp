#pragma once

#include "app/formats/readers/zarr/zarr_array.hpp"
#include "app/formats/streaming/file_watch.hpp"
#include "compute/progress.hpp"

namespace voxray {

/// An array's chunk files, or its shards.
struct ChunkFileCount {
    std::int64_t all = 0;
    std::int64_t absent = 0;
    bool isEstimate = false;
};

/// Nothing tells a sparse array from one whose copying was cut short.
void warnOfAbsentChunks(const ChunkFileCount& count, Notices& warnings);

/// The files of an array that is streamed, as they were when it was opened. It takes the time to list those that are
/// there, however many are not, and no more than a moment.
class ChunkSurvey {
public:
    ChunkSurvey(ZarrArray array, const Progress& progress);

    const ChunkFileCount& count() const { return count_; }

    /// These throw `Error` if a file has since been written, replaced or removed.
    void requireUnchanged(const ArrayBox& box) const;
    void requireAllUnchanged() const;

private:
    std::optional<qsizetype> axesNamedBy(const QString& key) const;
    bool list(const QString& folderKey, const Progress& progress);
    std::int64_t estimateAbsent(const Progress& progress) const;

    ZarrArray array_;
    Tiling grid_;
    FileState folder_;
    std::int64_t entriesListed_ = 0, filesListed_ = 0;
    FileTime latestListed_{};
    FileTime unchangedSince_{};
    ChunkFileCount count_;
};

} // namespace voxray
