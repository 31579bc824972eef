#include "app/formats/isolation/service.hpp"

#ifdef Q_OS_UNIX
#include "app/formats/isolation/channel.hpp"
#include "app/formats/isolation/serialised.hpp"
#include "compute/error.hpp"

#include <csignal>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

namespace voxray {
namespace {

const char* programThatServes = nullptr;

/// Of computing, after which SIGPROF ends the process. 0 stops the clock.
void allowSeconds(qint64 seconds) {
    const itimerval timer{{}, {static_cast<time_t>(seconds), 0}};
    setitimer(ITIMER_PROF, &timer, nullptr);
}

void answerRequest(const Service& service, const QByteArray& frame) {
    qint64 timeLimit = 0;
    QByteArray request;
    deserialise(frame, timeLimit, request);
    const auto reply = [&](FrameKind kind, const QByteArray& bytes) {
        if (!sendFrame(workerSocket, kind, bytes)) _exit(1);
        allowSeconds(kind == FrameKind::Message ? timeLimit : 0);
    };
    try {
        allowSeconds(timeLimit);
        service.answer(request, std::bind_front(reply, FrameKind::Message));
        reply(FrameKind::End, {});
    } catch (const Error& error) {
        const Notice& notice = error.notice();
        reply(FrameKind::Refusal, serialised(QByteArray::fromStdString(notice.text), notice.remedy,
                                             QByteArray::fromStdString(notice.alternative)));
    }
}

[[noreturn]] void serve(const Service& service) {
    // A crash here is an answer: it is to call no handler, such as a sanitizer's, and leave no core file.
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF}) std::signal(signal, SIG_DFL);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);

    if (!sendFrame(workerSocket, FrameKind::Ready)) _exit(1);
    for (WorkerFrame frame; receiveFrame(workerSocket, frame);) answerRequest(service, frame.bytes);
    _exit(0);
}

} // namespace

void serveIfAsked(const Service& service, int argc, char** argv) {
    if (argc == 2 && qstrcmp(argv[1], service.argument) == 0) serve(service);
    // Linux's link holds even when the program has been replaced by another version, or removed.
    constexpr const char* self = "/proc/self/exe";
    programThatServes = access(self, X_OK) == 0 ? self : argv[0];
}

const char* servingProgram() {
    return programThatServes;
}

} // namespace voxray

#else

void voxray::serveIfAsked(const Service& /*service*/, int /*argc*/, char** /*argv*/) {}

#endif
