#pragma once

#include "compute/registration/image_samples.hpp"

namespace voxray {

enum class Motion { Rigid, Affine };

/// The ways in which a region may move. Each parameter moves its points by about as many units of length, so one step
/// suits them all. A single slice stays in its plane.
class MotionModel {
public:
    MotionModel(Motion motion, const VolumeInfo& grid, const SampleCloud& cloud);

    std::size_t size() const { return generators_.size(); }
    glm::dmat4 mapOf(std::span<const double> parameters) const;

    /// Orthonormal, and of a single slice with its normal last.
    const glm::dmat3& axes() const { return axes_; }
    bool isPlanar() const { return isPlanar_; }

private:
    glm::dmat3 axes_;
    bool isPlanar_;
    glm::dvec3 centre_;
    std::vector<glm::dmat4> generators_; ///< about the centre
};

} // namespace voxray
