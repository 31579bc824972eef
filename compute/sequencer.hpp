#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>

namespace voxray {

/// Lets numbered jobs work side by side, and yet write their results as if they had run one after another.
class Sequencer {
public:
    /// Calls `prepare` at once, and `commit` when the jobs from 0 up to this one have ended, so all those must have
    /// been started. From the first job that fails, each throws that one's exception instead of committing.
    void run(std::size_t index, const std::function<void()>& prepare, const std::function<void()>& commit);

private:
    std::mutex mutex_;
    std::condition_variable advanced_;
    std::size_t next_ = 0;
    std::exception_ptr failure_;
};

} // namespace voxray
