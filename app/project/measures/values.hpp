// What the layers hold in a region or at a point.
#pragma once

#include "app/project/project.hpp"
#include "compute/volume/regions.hpp"

namespace voxray {

/// A layer's values, or one of a colour layer's three, as its file has them: padding is a gap, and nothing is hidden.
struct MeasuredChannel {
    QString name;
    QString caption; ///< for pictures
    std::optional<glm::dvec3> colour;
    std::shared_ptr<const Source> source;
    int channel = 0;
    glm::dmat4 worldFromVoxel{1};

    const VolumeInfo& info() const;
    QString unit() const { return QString::fromStdString(info().semantics.unit); }
    /// At that timepoint, or at its last.
    VolumeField at(int timepoint) const;

    bool operator==(const MeasuredChannel&) const = default;
};

/// Of the visible layers that hold amounts.
std::vector<MeasuredChannel> measuredChannelsOf(const Project& project);

/// Regions and points have.
bool hasValues(const Measure& measure);

/// The voxel that holds a point. Of a region, a sheet one voxel thick: each column of voxels that runs through it,
/// along the grid's axis that its plane crosses most steeply, gives the voxel in which the two meet. So all stand for
/// equal parts of its area, however the grid is sheared or turned. Throws `Error` if they are too many.
std::vector<glm::ivec3> voxelsOf(const Measure& measure, const MeasuredChannel& channel);

/// One for each channel.
using MeasuredValues = std::vector<RegionStatistics>;

MeasuredValues measuredValuesOf(const Measure& measure, std::span<const MeasuredChannel> channels, int timepoint,
                                const Progress& progress = {});

} // namespace voxray
