#include "compute/parallel.hpp"
#include "compute/sequencer.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace voxray::parallel_test {

class ParallelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyJobRunsOnceAndProgressStaysOnTheCallingThread() {
        std::vector<std::atomic<int>> runs(1000);
        std::vector<double> fractions;
        bool isOnThisThread = true;
        forEachInParallel(
            runs.size(), [&](std::size_t index) { ++runs[index]; },
            [&, caller = std::this_thread::get_id()](double fraction) {
                isOnThisThread = isOnThisThread && std::this_thread::get_id() == caller;
                fractions.push_back(fraction);
            });
        QVERIFY(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
        QVERIFY(isOnThisThread);
        QVERIFY(std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1);
        forEachInParallel(0, [](std::size_t) { QFAIL("there is no job"); });
    }

    void aFailureOrCancellingEndsAnEndlessLoop() {
        constexpr std::size_t endless = std::size_t{1} << 60;
        const auto failAtFive = [](std::size_t index) {
            if (index == 5) throw Error("the sixth");
        };
        VERIFY_ERROR("the sixth", forEachInParallel(endless, failAtFive));
        const auto idle = [](std::size_t) {};
        QVERIFY_THROWS_EXCEPTION(Cancelled, forEachInParallel(endless, idle, [](double) { throw Cancelled(); }));
    }

    void jobsRunSideBySide() {
        if (coreCount() < 2) QSKIP("there is one core");
        std::atomic<int> started = 0, met = 0;
        forEachInParallel(2, [&](std::size_t) {
            ++started;
            for (const QDeadlineTimer limit(10'000); started < 2 && !limit.hasExpired();) std::this_thread::yield();
            met += started == 2;
        });
        QCOMPARE(met.load(), 2);
    }

    void jobsCommitInOrderUntilTheFirstThatFails() {
        Sequencer sequencer;
        std::vector<int> committed;
        std::vector<std::future<void>> jobs(6);
        for (int index = 5; index >= 0; --index)
            jobs[index] = std::async(std::launch::async, [&, index] {
                const auto prepare = [&] {
                    if (index == 3 || index == 5) throw Error("job " + std::to_string(index));
                };
                sequencer.run(index, prepare, [&] { committed.push_back(index); });
            });
        for (int index = 3; index < 6; ++index) VERIFY_ERROR("job 3", jobs[index].get());
        QCOMPARE(committed, (std::vector{0, 1, 2}));
    }

    void aNestedLoopStartsNoThreads() {
        std::atomic<int> atHome = 0;
        forEachInParallel(8, [&](std::size_t) {
            const std::thread::id home = std::this_thread::get_id();
            forEachInParallel(100, [&](std::size_t) { atHome += std::this_thread::get_id() == home; });
        });
        QCOMPARE(atHome.load(), 800);
    }
};

ADD_SUITE(parallel, runTests<ParallelTest>);

} // namespace voxray::parallel_test

#include "parallel_test.moc"
