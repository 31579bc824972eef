#pragma once

#include "compute/device/device.hpp"

namespace voxray {

/// Feeds a device piece by piece through pinned memory. While it works on one piece, the next travels on another queue,
/// and the host fills the one after that.
class Uploader {
public:
    Uploader(const Device& device, std::size_t bytesEach);
    Uploader(const Uploader&) = delete;
    Uploader& operator=(const Uploader&) = delete;
    ~Uploader();

    /// Memory to fill. Waits until the piece that it held has gone.
    std::span<std::byte> next();

    /// The buffer for the kernels that are queued from now until the next `send`.
    const cl::Memory& send();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace voxray
