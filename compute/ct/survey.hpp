#pragma once

#include "compute/ct/projector.hpp"

namespace voxray {

/// What a few views say of a scan, by which iterative methods set their strengths.
struct ScanSurvey {
    double noise = 0;       ///< the standard deviation of a line integral through the object
    double integral = 0;    ///< a typical one
    double widthPixels = 0; ///< of the object
    double truncation = 0;  ///< the highest integral at a side of the detector, as a share of a typical one
    bool isTaller = true;   ///< whether any matter shows in the first row or the last
};

/// `sides` says whether the first and the last column count for truncation.
ScanSurvey surveyOf(std::span<const float> views, const ViewLayout& layout, glm::bvec2 sides);

} // namespace voxray
