#include "app/formats/readers/zarr/zarr_survey.hpp"

#include "app/formats/text.hpp"

#include <numbers>

namespace voxray {

void warnOfAbsentChunks(const ChunkFileCount& count, Notices& warnings) {
    if (count.absent == 0) return;
    warnings.push_back((count.isEstimate ? "it lacks about " : "it lacks ") + std::to_string(count.absent) +
                       " of its " + std::to_string(count.all) +
                       " chunk files, whose voxels get the fill value; that is usual for empty regions, but if parts "
                       "are missing, copy it again");
}

ChunkSurvey::ChunkSurvey(ZarrArray array, const Progress& progress)
    : array_(std::move(array)), grid_(wholeOf(array_.shape), array_.fileShape), folder_(array_.node.folder.state()) {
    const FileTime now = std::chrono::system_clock::now().time_since_epoch();
    latestListed_ = folder_.changed;
    const bool isComplete = list({}, progress);
    count_ = {grid_.count(), isComplete ? grid_.count() - filesListed_ : estimateAbsent(progress), !isComplete};
    // The drive's own times are better where they will do, since a server's clock may differ from ours.
    unchangedSince_ = isComplete ? latestListed_ : std::max(latestListed_, now);
    awaitTickAfter(unchangedSince_);
}

/// All of them for a file of the array, fewer for a folder of those, and nothing for anything else.
std::optional<qsizetype> ChunkSurvey::axesNamedBy(const QString& key) const {
    if (key + '/' == array_.keyPrefix) return 0;
    if (!key.startsWith(array_.keyPrefix)) return std::nullopt;
    const QStringList numbers = key.mid(array_.keyPrefix.size()).split(array_.keySeparator);
    const Extents& lengths = grid_.positions().size;
    if (numbers.size() > std::ssize(lengths)) return std::nullopt;
    for (qsizetype axis = 0; axis < numbers.size(); ++axis) {
        const qint64 number = numbers[axis].toLongLong();
        if (number < 0 || number >= lengths[axis] || QString::number(number) != numbers[axis]) return std::nullopt;
    }
    return numbers.size();
}

/// False if there are too many.
bool ChunkSurvey::list(const QString& folderKey, const Progress& progress) {
    constexpr std::int64_t mostEntries = 1 << 16;
    bool isComplete = true;
    const auto note = [&](const FolderEntry& entry) {
        if (++entriesListed_ > mostEntries) return false;
        report(progress, 0);
        const QString key = folderKey + entry.name;
        const std::optional<qsizetype> axes = axesNamedBy(key);
        const FileState state = axes ? (array_.node.folder / key).state() : FileState();
        if (!state.exists()) return true;
        latestListed_ = std::max(latestListed_, state.changed);
        if (*axes < std::ssize(array_.shape)) return state.kind != EntryKind::Folder || list(key + '/', progress);
        ++filesListed_;
        return true;
    };
    (array_.node.folder / folderKey).list([&](const FolderEntry& entry) { return isComplete = note(entry); });
    return isComplete;
}

/// From the last file on, which an interrupted copy is likeliest to lack, in golden steps, which fit no pattern.
std::int64_t ChunkSurvey::estimateAbsent(const Progress& progress) const {
    constexpr int samples = 4096;
    const auto all = static_cast<double>(grid_.count());
    int absent = 0;
    for (int sample = 0; sample < samples; ++sample) {
        report(progress, 0);
        const auto fromEnd = static_cast<std::int64_t>(std::fmod(sample * std::numbers::phi, 1.0) * all);
        if (!(array_.node.folder / array_.keyOf(grid_.position(grid_.count() - 1 - fromEnd))).exists()) ++absent;
    }
    return std::min(static_cast<std::int64_t>(all * absent / samples), grid_.count() - filesListed_);
}

// A file that is removed or moved in changes its folder, and so does a folder.
void ChunkSurvey::requireUnchanged(const ArrayBox& box) const {
    if (array_.node.folder.state() != folder_) throw changedWhileOpen("the array");
    const auto existsUnchanged = [&](const QString& key) {
        const FileState state = (array_.node.folder / key).state();
        if (state.changed > unchangedSince_) throw changedWhileOpen("its part " + inQuotes(array_.node.pathTo(key)));
        return state.exists();
    };
    const Tiling touched(box, array_.fileShape);
    QString lastFolder;
    bool hasFolder = true;
    for (std::int64_t index = 0; index < touched.count(); ++index) {
        const QString key = array_.keyOf(touched.position(index));
        if (const QString folder = key.left(key.lastIndexOf('/') + 1); std::exchange(lastFolder, folder) != folder) {
            hasFolder = true;
            for (qsizetype end = key.indexOf('/'); end >= 0 && hasFolder; end = key.indexOf('/', end + 1))
                hasFolder = existsUnchanged(key.left(end));
        }
        if (hasFolder) existsUnchanged(key);
    }
}

void ChunkSurvey::requireAllUnchanged() const {
    const ChunkSurvey again(array_, {});
    if (again.folder_ != folder_ || again.latestListed_ > unchangedSince_) throw changedWhileOpen("the array");
}

} // namespace voxray
