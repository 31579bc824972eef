#pragma once

#include "app/project/project.hpp"
#include "compute/registration/registration.hpp"

namespace voxray {

struct AlignmentRequest {
    Layer fixed, moving;
    std::optional<Layer> mask;   ///< only what lies in its labels, or where it is not 0, counts
    std::vector<ClipPlane> cuts; ///< and only what these leave
    Motion motion = Motion::Rigid;
    int timepoint = 0;
};

/// Whether a point lies in a voxel of the mask that is neither 0 nor a gap.
RegionTest regionOfMask(const VolumeField& mask);

/// Whether it has values, or is a model, which is fitted by its density.
bool canBeAligned(const Layer& layer);

/// How the moving layer must move from where it is. `follow` hears of each step.
Registration alignmentOf(const AlignmentRequest& request, const DeviceSupply& device,
                         const decltype(RegistrationRequest::follow)& follow = {}, const Progress& progress = {});

/// The layer, the others of its volume, and the labels that lie on its grid and on no other image's.
std::vector<LayerId> layersMovingWith(const Project& project, const Layer& moving, const Layer* fixed = nullptr);

} // namespace voxray
