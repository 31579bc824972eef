#include "compute/sequencer.hpp"

namespace voxray {
namespace {

std::exception_ptr exceptionOf(const std::function<void()>& step) {
    try {
        step();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

} // namespace

void Sequencer::run(std::size_t index, const std::function<void()>& prepare, const std::function<void()>& commit) {
    const std::exception_ptr unprepared = exceptionOf(prepare);
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return next_ == index; });
    if (!failure_) failure_ = unprepared ? unprepared : exceptionOf(commit);
    ++next_;
    advanced_.notify_all();
    if (failure_) std::rethrow_exception(failure_);
}

} // namespace voxray
