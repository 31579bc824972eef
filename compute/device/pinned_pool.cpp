#include "compute/device/pinned_pool.hpp"

#include <algorithm>

namespace voxray {

PinnedPool::Block::Block(const cl::CommandQueue& own, std::size_t bytes)
    : queue(own), size(bytes), buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_ALLOC_HOST_PTR, bytes),
      mapped(queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes)) {}

PinnedPool::Block::~Block() {
    clEnqueueUnmapMemObject(queue(), buffer(), mapped, 0, nullptr, nullptr);
    clFinish(queue());
}

PinnedPool::PinnedPool(const cl::Context& context, const cl::Device& device, std::size_t keptBytes)
    : queue_(context, device), keptBytes_(keptBytes) {}

std::shared_ptr<std::byte> PinnedPool::take(std::size_t bytes) {
    const auto taken = std::make_shared<std::list<Block>>();
    {
        const std::lock_guard lock(mutex_);
        const auto suits = [&](const Block& block) { return block.size >= bytes && block.size / 2 <= bytes; };
        if (const auto found = std::ranges::find_if(free_, suits); found != free_.end())
            taken->splice(taken->end(), free_, found);
    }
    if (taken->empty()) taken->emplace_back(queue_, bytes);
    return {static_cast<std::byte*>(taken->front().mapped),
            [taken, pool = shared_from_this()](std::byte*) { pool->keep(*taken); }};
}

void PinnedPool::keep(std::list<Block>& block) {
    const std::lock_guard lock(mutex_);
    free_.splice(free_.begin(), block);
    std::size_t kept = 0;
    free_.remove_if([&](const Block& each) {
        const bool fits = kept + each.size <= keptBytes_;
        if (fits) kept += each.size;
        return !fits;
    });
}

} // namespace voxray
