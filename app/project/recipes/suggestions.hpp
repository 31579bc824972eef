#pragma once

#include "app/project/recipes/recipe.hpp"

// What a layer's voxels suggest for a recipe's blanks. A series is judged by the timepoint that gives its appearance.
namespace voxray {

/// How a volume of two kinds of matter is best made a mask.
struct Thresholding {
    double sigma = 0; ///< of the least smoothing that will do, in the world's unit
    double threshold = 0;
    double shareAbove = 0;        ///< of the voxels
    double shareAboveAtFaces = 0; ///< of the volume
};

/// The threshold lies midway between the two kinds' levels, however rare one of them is, and their difference is
/// `contrastToNoise` times the noise that the smoothing leaves.
Thresholding thresholdingOf(const Layer& layer, double contrastToNoise, const DeviceSupply& device,
                            const Progress& progress);

double noiseOfLayer(const Layer& layer, const DeviceSupply& device, const Progress& progress);

/// To the power of ten at or below `fineness`, so that it reads well.
double roundedToWithin(double value, double fineness);

} // namespace voxray
