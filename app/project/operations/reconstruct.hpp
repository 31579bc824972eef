#pragma once

#include "app/formats/cluster/checkpointed_job.hpp"
#include "app/project/scans/opened_scan.hpp"

namespace voxray {

struct ReconstructionRequest {
    ScanFiles files;
    OpenOptions input; ///< for the projections; its allowance holds for the result too
    std::optional<Tracer> tracer;
    Communicator communicator;
};

struct ScanHooks {
    /// Hears what the user should know before the work, which begins again without the blank views if it meets one.
    std::function<void(const CentredScan&, const Reconstruction&, const Notices& warnings)> planned;
    PartialListener partial;
    /// Gives a folder for slabs, if the volume is too large for the device or a cluster shares it. Without one, they
    /// are put together in memory.
    std::function<const CheckpointedJob&(const Communicator&)> job;
};

/// What the user should know is among the result's warnings.
Volume reconstructScan(const ReconstructionRequest& request, const DeviceSupply& device, const Progress& progress = {},
                       const ScanHooks& hooks = {});

} // namespace voxray
