#pragma once

#include "compute/error.hpp"

#include <QHash>
#include <QStringList>

#include <chrono>
#include <optional>

namespace voxray {

/// Since the epoch, by the clock of the file's drive.
using FileTime = std::chrono::nanoseconds;

struct FileState {
    bool isFolder = false;
    std::int64_t size = 0;
    FileTime modified{};
    FileTime changed{}; ///< which a copy cannot keep, as it may `modified`

    bool operator==(const FileState&) const = default;
};

/// Links are followed. Nothing if there is no such file.
std::optional<FileState> fileStateOf(const QString& path);

/// Drives tell the time in ticks. Returns once a further change would get a later one.
void awaitTickAfter(FileTime change);

/// Of a file that is read piece by piece, such as "it" or `its file "a.raw"`.
Error changedWhileOpen(const std::string& subject);

/// Does the work, and then `check`. That goes first if both fail, since a change explains any damage.
template <class Work, class Check> std::invoke_result_t<Work> checkedAfter(const Work& work, const Check& check) {
    std::invoke_result_t<Work> result;
    try {
        result = work();
    } catch (const Error&) {
        check();
        throw;
    }
    check();
    return result;
}

/// Files as they were when it was made. Folders among them are left to their readers.
class FileWatch {
public:
    explicit FileWatch(const QStringList& paths);

    /// These throw `Error`. To be called after reading, since a file may change while it is read.
    void requireUnchanged(const QStringList& paths) const;
    void requireAllUnchanged() const;

private:
    void require(const QString& path, const std::optional<FileState>& state) const;

    QHash<QString, std::optional<FileState>> states_;
};

} // namespace voxray
