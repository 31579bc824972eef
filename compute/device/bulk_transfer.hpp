#pragma once

#include "compute/device/device.hpp"
#include "compute/progress.hpp"

namespace cl {
class Buffer;
class Event;
} // namespace cl

// A driver copies ordinary memory into pinned memory on one core, which cannot keep up with the bus. These use several.
namespace voxray {

struct BulkUpload {
    /// Larger pieces take longer to pin than they save.
    static constexpr std::size_t handyBytes = 2 << 20;

    std::size_t pieces = 0;
    std::size_t bytesEach = 0; ///< at most
    /// Fills the staging memory with that piece, and queues its write without waiting. Called from several threads.
    std::function<void(std::size_t piece, std::span<std::byte> staging, cl::Event& written)> send;
};

/// Returns when all has arrived.
void upload(const Device& device, const BulkUpload& work, const Progress& progress = {});
void upload(const Device& device, std::span<const std::byte> bytes, const cl::Buffer& buffer);
void download(const Device& device, const cl::Buffer& buffer, std::size_t offset, std::span<std::byte> into);

} // namespace voxray
