#include "app/formats/isolation/worker_process.hpp"

#ifdef Q_OS_UNIX
#include "app/formats/isolation/channel.hpp"
#include "app/formats/isolation/serialised.hpp"
#include "compute/error.hpp"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;
#endif

namespace voxray {

#ifdef Q_OS_UNIX

namespace {

// Another child that inherited this one's end would hide its crash.
#ifdef SOCK_CLOEXEC
constexpr int workerSocketType = SOCK_STREAM | SOCK_CLOEXEC;
#else
constexpr int workerSocketType = SOCK_STREAM;
#endif

Error cannotStartWorker() {
    return Error{"no process could be started to read it; close other programs"};
}

/// With the socket as its only way out, so that a crash prints nothing. 0 if it fails.
pid_t spawnWorker(const char* program, const char* argument, int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, workerSocket);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
#if __GLIBC__ == 2 && __GLIBC_MINOR__ >= 34
    posix_spawn_file_actions_addclosefrom_np(&files, workerSocket + 1);
#endif
    // The calling thread may have blocked the signal that ends a loop.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    std::string name = "voxray", first = argument;
    char* const arguments[] = {name.data(), first.data(), nullptr};
    pid_t child = 0;
    const int failure = posix_spawnp(&child, program, &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure == 0 ? child : 0;
}

Error errorOfRefusal(const QByteArray& frame) {
    QByteArray text, alternative;
    Remedy remedy{};
    deserialise(frame, text, remedy, alternative);
    return {text.toStdString(), remedy, alternative.toStdString()};
}

} // namespace

class WorkerProcess::Child {
public:
    explicit Child(const Service& service) {
        if (servingProgram() == nullptr) throw std::logic_error("main has not called serveIfAsked");
        int ends[2];
        if (socketpair(AF_UNIX, workerSocketType, 0, ends) != 0) throw cannotStartWorker();
        socket_ = ends[0];
        id_ = spawnWorker(servingProgram(), service.argument, ends[1]);
        close(ends[1]);
    }
    ~Child() {
        close(socket_);
        if (id_ == 0) return;
        kill(id_, SIGKILL);
        while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    Q_DISABLE_COPY_MOVE(Child)

    int socket() const { return socket_; }

    /// Between jobs it says nothing, so any news is of its end.
    bool isWaiting() const {
        pollfd request{socket_, POLLIN};
        return poll(&request, 1, 0) == 0;
    }

private:
    int socket_ = -1;
    pid_t id_ = 0;
};

bool WorkerProcess::run(const WorkerJob& job) {
    const std::scoped_lock lock(mutex_);
    // Any way out but the job's end takes the child along, whose library may be in any state.
    std::unique_ptr<Child> child = std::move(idle_);
    WorkerFrame frame;
    if (!child || !child->isWaiting()) {
        child = std::make_unique<Child>(service_);
        if (!receiveFrame(child->socket(), frame, job.whileWaiting)) throw cannotStartWorker();
    }
    if (!sendFrame(child->socket(), FrameKind::Request, serialised(qint64{job.timeLimit.count()}, job.request)))
        return false;
    while (receiveFrame(child->socket(), frame, job.whileWaiting)) {
        if (frame.kind == FrameKind::Refusal) throw errorOfRefusal(frame.bytes);
        if (frame.kind == FrameKind::End) {
            idle_ = std::move(child);
            return true;
        }
        job.receive(frame.bytes);
    }
    return false;
}

#else

class WorkerProcess::Child {};

bool WorkerProcess::run(const WorkerJob& job) {
    static std::mutex oneAtATime; // all workers share this process's library
    const std::scoped_lock lock(oneAtATime);
    service_.answer(job.request, [&](const QByteArray& message) {
        job.whileWaiting();
        job.receive(message);
    });
    return true;
}

#endif

WorkerProcess::WorkerProcess(const Service& service) : service_(service) {}

WorkerProcess::~WorkerProcess() = default;

} // namespace voxray
