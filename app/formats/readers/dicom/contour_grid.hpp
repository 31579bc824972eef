#pragma once

#include "app/formats/readers/dicom/layout.hpp"
#include "app/formats/readers/dicom/structure_set.hpp"

namespace voxray::dicom {

/// The voxels that a structure set becomes. Heights are voxel indices along z.
class ContourGrid {
public:
    /// That of a series, unless most contours cut across its slices.
    static std::optional<ContourGrid> ofSeries(const Layout& series, std::span<const Structure> structures);
    /// Around the contours, in their planes. Throws `Error` if they lie too far apart.
    static ContourGrid around(std::span<const Structure> structures);

    const VolumeInfo& info() const { return info_; }
    glm::dvec3 voxelOf(glm::dvec3 point) const { return voxelFromWorld_ * glm::dvec4(point, 1); }
    /// Nothing if it is not parallel to the planes.
    std::optional<double> heightOf(const Contour& contour) const;
    /// The slab that a contour at that height stands for, from its lower face to its upper.
    ValueRange slabAround(double height) const;
    /// Whether the contours lie on its planes, most of them on neighbouring ones.
    bool matches(std::span<const Structure> structures) const;

private:
    explicit ContourGrid(VolumeInfo info);
    std::vector<double> heightsOf(std::span<const Structure> structures) const;
    double reachAcross(std::size_t gap) const;

    VolumeInfo info_;
    glm::dmat4 voxelFromWorld_;
    std::vector<double> slices_; ///< the heights at which anything was, or could have been, drawn
    double thickness_ = 1;       ///< of a slice that has no neighbours
    bool knowsAllSlices_ = false;
};

} // namespace voxray::dicom
