#pragma once

#include <glm/vec2.hpp>

#include <span>
#include <vector>

namespace voxray::dicom {

/// A closed contour in pixel coordinates, in which whole numbers are centres.
struct Outline {
    std::vector<glm::dvec2> points;
    bool isExclusive = false;
};

/// The pixels of row `y` from `first` up to, but without, `end`.
struct PixelRun {
    int y = 0;
    int first = 0;
    int end = 0;
};

/// About how many steps filling it takes.
double effortOfFilling(const Outline& outline, glm::ivec2 size);

/// The pixels of one structure in one plane, row by row: those whose centres lie within or on its outlines. An outline
/// within another is a hole, and one within that an island. Those that only overlap are united, unless they are
/// exclusive.
std::vector<PixelRun> filledOutlines(std::span<const Outline> outlines, glm::ivec2 size);

} // namespace voxray::dicom
