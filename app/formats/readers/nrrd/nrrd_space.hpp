#pragma once

#include "app/formats/readers/nrrd/nrrd_header.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// How each of a file's axes lies in the file's own space.
struct NrrdSpace {
    bool hasDirections = false;
    /// From one sample to the next. Without directions only x is used, for the spacing.
    std::vector<std::optional<glm::dvec3>> steps;
    std::map<std::size_t, double> timeSteps; ///< by axis, where time is the space's fourth dimension
    std::vector<double> starts;              ///< without directions: where the first sample lies along each axis
};

NrrdSpace readNrrdSpace(const NrrdHeader& header, const std::vector<std::int64_t>& sizes, VolumeInfo& info);

/// Sets the transform, unit and orientation, given which of the file's axes are x, y and z. There may be fewer.
void describeNrrdPlacement(const NrrdHeader& header, const NrrdSpace& space, const std::vector<std::size_t>& axes,
                           VolumeInfo& info);

} // namespace voxray
