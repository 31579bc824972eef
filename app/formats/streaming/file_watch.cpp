#include "app/formats/streaming/file_watch.hpp"

#include "app/formats/text.hpp"

#include <QDateTime>
#include <QFileInfo>

#include <thread>

#ifdef Q_OS_LINUX
#include <sys/stat.h>
#endif

namespace voxray {

std::optional<FileState> fileStateOf(const QString& path) {
#ifdef Q_OS_LINUX
    // Qt's times have only milliseconds, and take longer than reading a brick.
    struct stat status {};
    if (stat(QFile::encodeName(path).constData(), &status) != 0) return std::nullopt;
    const auto timeOf = [](const timespec& time) {
        return FileTime(static_cast<std::uint64_t>(time.tv_sec) * std::nano::den + time.tv_nsec);
    };
    return FileState{S_ISDIR(status.st_mode), status.st_size, timeOf(status.st_mtim), timeOf(status.st_ctim)};
#else
    const QFileInfo file(path);
    if (!file.exists()) return std::nullopt;
    return FileState{file.isDir(), file.size(), std::chrono::milliseconds(file.lastModified().toMSecsSinceEpoch()),
                     std::chrono::milliseconds(file.metadataChangeTime().toMSecsSinceEpoch())};
#endif
}

void awaitTickAfter(FileTime change) {
    constexpr FileTime tick = std::chrono::milliseconds(15); // Linux's are of up to 10
    const FileTime age = std::chrono::system_clock::now().time_since_epoch() - change;
    if (age > -tick && age < tick) std::this_thread::sleep_for(tick - age);
}

Error changedWhileOpen(const std::string& subject) {
    return Error{subject + " has changed or gone since it was opened, and is too large to have been kept in memory; "
                           "open it again"};
}

FileWatch::FileWatch(const QStringList& paths) {
    FileTime latest{};
    for (const QString& path : paths) {
        const std::optional<FileState> state = fileStateOf(path);
        if (state && state->isFolder) continue;
        states_.insert(path, state);
        if (state) latest = std::max(latest, state->changed);
    }
    awaitTickAfter(latest);
}

void FileWatch::require(const QString& path, const std::optional<FileState>& state) const {
    if (fileStateOf(path) != state)
        throw changedWhileOpen(states_.size() == 1 ? "the file" : "its file " + inQuotes(QFileInfo(path).fileName()));
}

void FileWatch::requireUnchanged(const QStringList& paths) const {
    for (const QString& path : paths)
        if (const auto known = states_.find(path); known != states_.end()) require(path, *known);
}

void FileWatch::requireAllUnchanged() const {
    for (auto known = states_.begin(); known != states_.end(); ++known) require(known.key(), *known);
}

} // namespace voxray
