#include "app/formats/streaming/file_watch.hpp"

#include "app/formats/text.hpp"

#include <thread>

namespace voxray {

void awaitTickAfter(FileTime change) {
    constexpr FileTime tick = std::chrono::milliseconds(15); // Linux's are of up to 10
    const FileTime age = std::chrono::system_clock::now().time_since_epoch() - change;
    if (age > -tick && age < tick) std::this_thread::sleep_for(tick - age);
}

Error changedWhileOpen(const std::string& subject) {
    return Error{subject + " has changed or gone since it was opened, and is too large to have been kept in memory; "
                           "open it again"};
}

FileWatch::FileWatch(SharedStore store, const QStringList& paths) : store_(std::move(store)) {
    FileTime latest{};
    for (const QString& path : paths) {
        const FileState state = StorePath{store_, path}.state();
        if (state.kind == EntryKind::Folder) continue;
        states_.insert(path, state);
        latest = std::max(latest, state.changed);
    }
    awaitTickAfter(latest);
}

void FileWatch::require(const QString& path, const FileState& state) const {
    if (const StorePath file{store_, path}; file.state() != state)
        throw changedWhileOpen(states_.size() == 1 ? "the file" : "its file " + inQuotes(file.name()));
}

void FileWatch::requireUnchanged(const QStringList& paths) const {
    for (const QString& path : paths)
        if (const auto known = states_.find(path); known != states_.end()) require(path, *known);
}

void FileWatch::requireAllUnchanged() const {
    for (auto known = states_.begin(); known != states_.end(); ++known) require(known.key(), *known);
}

} // namespace voxray
