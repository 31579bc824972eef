#pragma once

#include <cmath>
#include <optional>
#include <vector>

namespace voxray::dicom {

/// Evenly spaced planes from the first slice to the last.
struct Planes {
    int count = 1;
    std::vector<double> indices; ///< where each slice lies among them
};

/// The planes that all these ascending heights lie on, if there are such: there may be more planes than heights.
std::optional<Planes> latticeThrough(const std::vector<double>& heights);

/// Planes close enough to resolve any heights. Throws `Error` if that takes far more planes than there are slices.
Planes planesAcross(const std::vector<double>& heights);

/// Evenly spaced planes for frames between which there may be nothing, as a segmentation's.
struct Coverage {
    double firstHeight = 0;
    double step = 1;
    std::vector<std::pair<int, int>> planes; ///< that each frame fills: the first, and one past the last
    bool isEven = true;
};

/// At the stated step, unless the ascending heights contradict it.
Coverage coverageOf(const std::vector<double>& heights, std::optional<double> statedStep);

/// Whether two steps differ only as rounding makes them.
inline bool isAbout(double step, double stated) {
    return std::abs(step - stated) <= 0.02 * stated;
}

} // namespace voxray::dicom
