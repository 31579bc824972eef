// What becomes of unfinished output when Ctrl+C, SIGTERM or SIGHUP ends the process.
#pragma once

#include <QString>

#include <mutex>

namespace voxray {

/// For the start of the program. A limit on the size of files then fails a write, as a full disk does, and a signal
/// that ends the process first removes every `UnfinishedPath`.
void handleInterruptions();

/// While this is held, such a signal waits: for steps that belong together, and for making what it must remove.
[[nodiscard]] std::unique_lock<std::recursive_mutex> deferInterruption();

/// Marks a file or folder, while this lives, as one that a signal must not leave behind.
class UnfinishedPath {
public:
    explicit UnfinishedPath(QString path);
    UnfinishedPath(const UnfinishedPath&) = delete;
    UnfinishedPath& operator=(const UnfinishedPath&) = delete;
    ~UnfinishedPath();

private:
    QString path_;
};

} // namespace voxray
