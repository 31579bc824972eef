#pragma once

#include "app/project/operations/convert.hpp"
#include "app/project/operations/open.hpp"
#include "compute/registration/registration.hpp"

namespace voxray {

struct RegisterOptions {
    bool isAffine = false;
    QString mask;
    Conversion ofFixed; ///< only its crop
    int channel = 1;
    QString apply;
    QString transform;
};

const Settings<RegisterOptions>& registerSettings();

struct RegisterRequest {
    VolumeRequest fixed;
    std::optional<VolumeRequest> moving; ///< without one, the fixed volume's timepoints are brought onto its first
    RegisterOptions options;
    QString output; ///< may be empty
};

/// Writes what is asked for. Returns one for the moving volume, or one for each timepoint. Doubts are among the
/// notices.
std::vector<Registration> registerVolumes(const RegisterRequest& request, const DeviceSupply& device, Notices& notices,
                                          const Progress& progress = {});

} // namespace voxray
