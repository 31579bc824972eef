#pragma once

#include "app/formats/readers/dicom/stacks.hpp"

namespace voxray::dicom {

/// A member at each level of its stack, or null. The first and the last level have one.
using Timepoint = std::vector<const Member*>;

std::vector<Timepoint> timepointsOf(const Stack& stack, Notices& warnings);

/// In seconds. Nothing unless they follow each other evenly in time.
std::optional<double> timeStepOf(const std::vector<Timepoint>& timepoints);

inline std::string counted(std::size_t count, const std::string& one, const std::string& many) {
    return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

} // namespace voxray::dicom
