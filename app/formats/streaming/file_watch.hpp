#pragma once

#include "app/formats/store/store_path.hpp"
#include "compute/error.hpp"

#include <QHash>
#include <QStringList>

namespace voxray {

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
    FileWatch(SharedStore store, const QStringList& paths);

    /// These throw `Error`. To be called after reading, since a file may change while it is read.
    void requireUnchanged(const QStringList& paths) const;
    void requireAllUnchanged() const;

private:
    void require(const QString& path, const FileState& state) const;

    SharedStore store_;
    QHash<QString, FileState> states_;
};

} // namespace voxray
