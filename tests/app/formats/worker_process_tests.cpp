// A program of its own, since its children are to misbehave on request.
#include "app/formats/isolation/worker_process.hpp"
#include "compute/error.hpp"
#include "compute/progress.hpp"
#include "tests/suite.hpp"

#include <csignal>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace voxray {

bool mainHasRun = false;

void behaveAsTold(const QByteArray& request, const MessageSink& send) {
    if (request == "crash") std::raise(SIGSEGV);
    if (request == "refuse") throw Error("cause", Remedy::MoreMemory, "way out");
    if (request == "sleep") std::this_thread::sleep_for(std::chrono::milliseconds(1200));
    for (const volatile bool spins = request == "loop"; spins;) {
    }
    send(QByteArray::number(request == "is a copy" ? int{mainHasRun} : getpid()));
}

constexpr Service obedientService{"--obedient-worker", behaveAsTold};

class WorkerProcessTest : public QObject {
    Q_OBJECT

    WorkerProcess worker_{obedientService};
    int answer_ = -1;

    bool finishes(
        const QByteArray& request, const std::function<void()>& whileWaiting = [] {}) {
        const auto receive = [&](const QByteArray& message) { answer_ = message.toInt(); };
        return worker_.run({request, receive, whileWaiting, std::chrono::seconds(1)});
    }
    pid_t child() { return finishes("") ? answer_ : -1; }

private Q_SLOTS:
    void isolatedJobMayCrashOrLoop() {
        QVERIFY(finishes(""));
        QVERIFY(!finishes("crash"));
        QVERIFY(!finishes("loop"));
        QVERIFY(finishes(""));
    }

    void waitingDoesNotCountTowardsTheTimeLimit() { QVERIFY(finishes("sleep")); }

    void theChildIsNoCopyOfItsParent() {
        QVERIFY(finishes("is a copy"));
        QCOMPARE(answer_, 0);
    }

    void oneChildServesUntilItIsLost() {
        const pid_t first = child();
        QVERIFY(first > 0 && first != getpid());
        QCOMPARE(child(), first);
        kill(first, SIGKILL);
        siginfo_t end;
        waitid(P_PID, first, &end, WEXITED | WNOWAIT);
        const pid_t second = child();
        QVERIFY(second > 0 && second != first);
    }

    void aRefusalKeepsItsRemedy() {
        Notice notice;
        try {
            finishes("refuse");
        } catch (const Error& error) {
            notice = error.notice();
        }
        QVERIFY(notice == Notice("cause", Remedy::MoreMemory, "way out"));
    }

    void cancellingEndsTheChild() {
        const pid_t first = child();
        QVERIFY(first > 0);
        QVERIFY_THROWS_EXCEPTION(Cancelled, finishes("sleep", [] { throw Cancelled(); }));
        QCOMPARE(kill(first, 0), -1);
    }
};

} // namespace voxray

int main(int argc, char** argv) {
    voxray::serveIfAsked(voxray::obedientService, argc, argv);
    voxray::mainHasRun = true;
    return voxray::runTests<voxray::WorkerProcessTest>(argc, argv);
}

#include "worker_process_tests.moc"
