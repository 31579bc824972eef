// The volumes in a series whose slices would all stack, but must not. Each function gives two or more parts, or none.
#pragma once

#include "app/formats/readers/dicom/stacks.hpp"

namespace voxray::dicom {

struct Part {
    QString name;
    std::vector<Member> members;
};

/// Images of the same positions that are called differently or have different units, such as a map and its source.
std::vector<Part> partsByType(const Stack& stack);

/// Echoes that are each repeated, and would alternate along the axis of time.
std::vector<Part> partsByEcho(const Stack& stack);

/// Passes over one part of the body at positions that are not the same, which would be shuffled into stripes.
std::vector<Part> partsByPass(const Stack& stack);

} // namespace voxray::dicom
