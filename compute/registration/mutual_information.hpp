#pragma once

#include "compute/registration/image_samples.hpp"
#include "kernels/compute/mutual_information.h"

namespace voxray {

struct Similarity {
    double information = 0; ///< in nats, without what chance alone would give
    double entropy = 0;     ///< the lesser of the two images', which the information cannot exceed
    double overlap = 0;     ///< the share of the samples that meet the moving image

    /// For poses that lie far apart. Alone, the information would favour a sliver that happens to fit.
    double merit() const { return information * std::sqrt(overlap); }
};

/// Of a fixed image's samples with a moving image. A pose maps the first's world to the second's.
class MutualInformation {
public:
    /// All three must outlive it.
    MutualInformation(Workspace& workspace, const ImageSamples& fixed, const DeviceVolume& moving,
                      ValueRange movingRange);

    std::vector<Similarity> at(std::span<const glm::dmat4> poses);

    struct Slope {
        Similarity similarity;
        glm::dmat4 byPose{0}; ///< of the information by each entry, as if no sample came or left
    };
    Slope slopeAt(const glm::dmat4& pose);

private:
    void countPairs(std::span<const glm::dmat4> poses);
    /// Of the last poses counted.
    Similarity similarityOf(std::size_t pose, std::span<float> logRatios = {}) const;

    Workspace& workspace_;
    const ImageSamples& fixed_;
    const DeviceVolume& moving_;
    kernel::JointBinning binning_{};
    Array poses_, histograms_, logRatios_, parts_;
};

} // namespace voxray
