#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

/// Says of a point in world space whether it counts. Empty if all do.
using RegionTest = std::function<bool(glm::dvec3 point)>;

/// Points that lie evenly in a region of a grid, but on no lattice, which would attract the other image's.
struct SampleCloud {
    std::vector<glm::vec4> places; ///< from the centre
    glm::dvec3 centre{0};
    glm::dmat3 covariance{0};
    double size = 0; ///< the region's volume or, in a single slice, its area

    /// The root of the mean squared distance between where the two maps take the points.
    double distanceBetween(const glm::dmat4& one, const glm::dmat4& other) const;
};

/// About that many, and the same each time. None if the region is empty.
SampleCloud samplesIn(const VolumeInfo& grid, const RegionTest& region, std::size_t count);

/// How many of the grid's axes have more than one voxel.
int dimensionsOf(const VolumeInfo& grid);

/// An image's values at a cloud's points.
class ImageSamples {
public:
    /// The image is of floats.
    ImageSamples(Workspace& workspace, const DeviceVolume& image, const SampleCloud& cloud);

    /// Four floats each: a place and a value.
    const Array& array() const { return samples_; }
    int count() const { return static_cast<int>(samples_.size() / 4); }
    int finiteCount() const { return finiteCount_; }
    glm::dvec3 centre() const { return centre_; }
    /// Of the values, without the rarest.
    ValueRange range() const { return range_; }
    /// Unlike a centre of mass, it is the same in any contrast.
    glm::dvec3 centreOfEdges() const { return centreOfEdges_; }

private:
    Array samples_;
    int finiteCount_ = 0;
    glm::dvec3 centre_, centreOfEdges_;
    ValueRange range_;
};

/// As the kernels take it: from a sample's place to the image's voxels.
std::array<float, 12> kernelPoseOf(const VolumeInfo& image, const glm::dmat4& imageFromSamples, glm::dvec3 centre);

} // namespace voxray
