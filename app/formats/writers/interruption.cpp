#include "app/formats/writers/interruption.hpp"

#include <QDir>

#ifdef Q_OS_UNIX
#include <array>
#include <csignal>
#include <thread>
#include <unistd.h>
#endif

namespace voxray {
namespace {

struct UnfinishedPaths {
    std::recursive_mutex mutex;
    QStringList paths;
};

/// Never destroyed, since a signal may come while the program ends.
UnfinishedPaths& allUnfinishedPaths() {
    static auto* const all = new UnfinishedPaths;
    return *all;
}

#ifdef Q_OS_UNIX

// A handler may do next to nothing, so it hands its signal to a thread.
std::array<int, 2> interruptionPipe;

void dieOfSignal(int signal) {
    std::signal(signal, SIG_DFL);
    kill(getpid(), signal);
}

void passOnInterruption(int signal) {
    if (write(interruptionPipe[1], &signal, sizeof signal) < 0) dieOfSignal(signal);
}

void awaitInterruption() {
    int signal = 0;
    while (read(interruptionPipe[0], &signal, sizeof signal) < 0)
        if (errno != EINTR) return;
    allUnfinishedPaths().mutex.lock(); // for good
    // Other threads may still add files to a folder that is being emptied.
    for (const QString& path : std::as_const(allUnfinishedPaths().paths))
        for (int attempt = 0; attempt < 100 && QFileInfo::exists(path); ++attempt)
            QFileInfo(path).isDir() ? QDir(path).removeRecursively() : QFile::remove(path);
    dieOfSignal(signal);
}

#endif

} // namespace

void handleInterruptions() {
#ifdef Q_OS_UNIX
    std::signal(SIGXFSZ, SIG_IGN);
    if (pipe(interruptionPipe.data()) != 0) return;
    std::thread(awaitInterruption).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(signal, SIG_IGN) != SIG_IGN) std::signal(signal, passOnInterruption); // as after nohup
#endif
}

std::unique_lock<std::recursive_mutex> deferInterruption() {
    return std::unique_lock(allUnfinishedPaths().mutex);
}

UnfinishedPath::UnfinishedPath(QString path) : path_(std::move(path)) {
    const auto deferred = deferInterruption();
    allUnfinishedPaths().paths.append(path_);
}

UnfinishedPath::~UnfinishedPath() {
    const auto deferred = deferInterruption();
    allUnfinishedPaths().paths.removeOne(path_);
}

} // namespace voxray
