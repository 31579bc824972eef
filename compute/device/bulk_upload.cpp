#include "compute/device/bulk_upload.hpp"

#include "compute/device/opencl.hpp"
#include "compute/parallel.hpp"

#include <atomic>
#include <thread>

namespace voxray {
namespace {

/// Smaller uploads do not repay the pinning.
constexpr std::size_t leastPinnedBytes = 128 << 20;

/// Memory that the device can read directly.
class PinnedMemory {
public:
    PinnedMemory(const Device& device, std::size_t bytes)
        : queue_(device.queue()), buffer_(device.context(), CL_MEM_ALLOC_HOST_PTR, bytes),
          mapped_(queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes)) {}
    PinnedMemory(const PinnedMemory&) = delete;
    PinnedMemory& operator=(const PinnedMemory&) = delete;
    ~PinnedMemory() {
        clEnqueueUnmapMemObject(queue_(), buffer_(), mapped_, 0, nullptr, nullptr);
        clFinish(queue_());
    }

    std::byte* data() const { return static_cast<std::byte*>(mapped_); }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    void* mapped_;
};

} // namespace

void upload(const Device& device, const BulkUpload& work, const Progress& progress) {
    const bool pins = work.pieces * work.bytesEach >= leastPinnedBytes;
    const std::size_t mostLanes = 8, lanes = pins ? std::min({mostLanes, coreCount(), work.pieces}) : 1;
    std::vector<std::byte> plain(pins ? 0 : work.bytesEach);
    std::optional<PinnedMemory> pinned;
    if (pins) pinned.emplace(device, lanes * work.bytesEach);

    // Each lane fills its staging memory while the others' travels.
    std::atomic<std::size_t> next = 0;
    const std::thread::id caller = std::this_thread::get_id();
    forEachInParallel(lanes, [&](std::size_t lane) {
        const std::span staging(pinned ? pinned->data() + lane * work.bytesEach : plain.data(), work.bytesEach);
        try {
            for (std::size_t piece = next++; piece < work.pieces; piece = next++) {
                cl::Event written;
                work.send(piece, staging, written);
                written.wait();
                if (std::this_thread::get_id() == caller)
                    report(progress, static_cast<double>(piece + 1) / static_cast<double>(work.pieces));
            }
        } catch (...) {
            next = work.pieces;
            throw;
        }
    });
}

void upload(const Device& device, std::span<const std::byte> bytes, const cl::Buffer& buffer) {
    const auto send = [&](std::size_t piece, std::span<std::byte> staging, cl::Event& written) {
        const std::size_t first = piece * staging.size(), length = std::min(staging.size(), bytes.size() - first);
        std::copy_n(&bytes[first], length, staging.data());
        device.queue().enqueueWriteBuffer(buffer, CL_FALSE, first, length, staging.data(), nullptr, &written);
    };
    if (bytes.size() < leastPinnedBytes) {
        device.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    } else {
        upload(device, {divideRoundingUp(bytes.size(), BulkUpload::handyBytes), BulkUpload::handyBytes, send});
    }
    device.count({.up = bytes.size()});
}

} // namespace voxray
