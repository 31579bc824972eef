#pragma once

#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

#include <optional>

// Volumes that compute each box from another volume when it is read, and so take no memory of their own. They keep
// that volume's voxels alive, and throw `Error` for what cannot be made.
namespace voxray {

/// The box of voxels, where it was in the world.
Volume cropped(const Volume& volume, glm::ivec3 origin, glm::ivec3 size);

/// The rescaled values in another type, rounded to nearest and clamped; in integers, NaN becomes the padding or 0.
/// Reads the volume once, to warn of each of those that happens. Complex values cannot become real.
Volume retyped(const Volume& volume, ElementType type, const Progress& progress = {});

/// The rescaled values in the smallest type that holds them faithfully, which is an integer type if they are whole.
/// Reads the volume once if it has a rescale.
Volume withoutRescale(const Volume& volume, const Progress& progress = {});

/// Another number of voxels within the same outer faces. The type and the rescale stay.
Volume resampled(const Volume& volume, glm::ivec3 size, Interpolation interpolation);

/// The number of voxels of that spacing which comes nearest to the volume's extent.
glm::ivec3 sizeForSpacing(const VolumeInfo& info, glm::dvec3 spacing);

/// Voxels of exactly that spacing, about the same centre. The outer faces move by up to a quarter of a new voxel, or
/// more along an axis that is shorter than one.
Volume resampledToSpacing(const Volume& volume, glm::dvec3 spacing, Interpolation interpolation);

/// The largest of the first three channels, as one channel.
Volume brightnessOf(const Volume& colours);

/// Corrects what a file said. The axes keep their directions, and the first voxel its coordinates.
Volume withSpacing(Volume volume, glm::dvec3 spacing, std::optional<std::string> unit = {});

} // namespace voxray
