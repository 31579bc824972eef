#pragma once

#include "compute/device/opencl.hpp"

#include <list>
#include <memory>
#include <mutex>

namespace voxray {

/// Host memory that a device can reach directly. Pinning it takes as long as moving it ten times, so the blocks that
/// were last given back are kept, up to a limit. Any thread may use it.
class PinnedPool : public std::enable_shared_from_this<PinnedPool> {
public:
    PinnedPool(const cl::Context& context, const cl::Device& device, std::size_t keptBytes);

    /// It must not be on its way when it is let go.
    std::shared_ptr<std::byte> take(std::size_t bytes);

private:
    struct Block {
        Block(const cl::CommandQueue& own, std::size_t bytes);
        Block(const Block&) = delete;
        Block& operator=(const Block&) = delete;
        ~Block();

        cl::CommandQueue queue;
        std::size_t size;
        cl::Buffer buffer;
        void* mapped;
    };

    void keep(std::list<Block>& block);

    cl::CommandQueue queue_;
    std::size_t keptBytes_;
    std::mutex mutex_;
    std::list<Block> free_; ///< latest first
};

} // namespace voxray
