#pragma once

#include "app/formats/isolation/worker_process.hpp"
#include "app/formats/readers/hdf5/hdf5_requests.hpp"
#include "app/formats/store/store_path.hpp"

namespace voxray {

/// Far longer than the library computes on any sound object, or on a few megabytes of voxels.
inline constexpr std::chrono::seconds hdf5TimeLimit{4};

/// The process that reads one HDF5 file. It holds the file open only while it answers.
class Hdf5Worker {
public:
    /// The library opens files itself, so this throws `Error` unless the store has that one on this machine.
    explicit Hdf5Worker(const StorePath& path);

    /// The rest is as in `WorkerJob`. Throws `Error` if the library fails, crashes or hangs.
    void ask(const Hdf5Request& request, const MessageSink& receive, const std::function<void()>& whileWaiting,
             std::chrono::seconds timeLimit = hdf5TimeLimit);

private:
    SharedStore store_;
    QByteArray encodedPath_;
    WorkerProcess process_;
};

} // namespace voxray
