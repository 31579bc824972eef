#pragma once

#include "compute/device/device.hpp"

namespace cl {
class Buffer;
} // namespace cl

namespace voxray {

/// Feeds a device piece by piece through pinned memory. While it works on one piece, the next travels on another queue,
/// and the host fills the one after that.
class Uploader {
public:
    /// Larger pieces take longer to pin than they save.
    static constexpr std::size_t handyBytes = 32 << 20;

    Uploader(const Device& device, std::size_t bytesEach);
    Uploader(const Uploader&) = delete;
    Uploader& operator=(const Uploader&) = delete;
    ~Uploader();

    /// Memory to fill. Waits until the piece that it held has gone.
    std::span<std::byte> next();

    /// The buffer for the kernels and copies that are queued from now until the next `send`.
    const cl::Buffer& send();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether an upload is large enough to repay the pinning of memory.
bool gainsFromPinning(const Device& device, std::size_t bytes);

/// On all cores, since one cannot keep up with the bus. `to` may be longer.
void copyInParallel(std::span<const std::byte> from, std::span<std::byte> to);

/// Returns when the buffer holds them.
void upload(const Device& device, std::span<const std::byte> bytes, const cl::Buffer& buffer);

} // namespace voxray
