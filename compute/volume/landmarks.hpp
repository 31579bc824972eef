#pragma once

#include "compute/volume/summary.hpp"

namespace voxray {

/// Histogram landmarks: values that divide it into background and foreground. They ascend, and `top` is above
/// `background`.
struct Landmarks {
    double background = 0; ///< the median of the background
    double edge = 0;       ///< where background ends and foreground begins, by Otsu's method
    double typical = 0;    ///< the median of the foreground
    double top = 0;        ///< the highest value but for outliers
    double foregroundFraction = 0;
};

Landmarks landmarksOf(const Summary& summary);

/// Whether the values look like a CT's Hounsfield units: air near −1000, and tissue near water.
bool looksLikeHounsfield(const Summary& summary);

/// Whether most voxels are near zero, with lobes of both signs, as in an orbital or a difference of two scans.
bool looksSigned(const Summary& summary);

/// Whether the foreground fades into the background, as a flame or a dye does, instead of having a density of its own.
bool looksDiffuse(const Summary& summary);

} // namespace voxray
