#pragma once

#include "app/formats/readers/zarr/zarr_nodes.hpp"
#include "compute/volume/volume.hpp"

// An attribute of our own beside an image's "multiscales", for what OME-Zarr has no place for.
namespace voxray {

inline constexpr const char* zarrExtensionKey = "voxray";

/// Empty if the group has none. Throws `Error` if it is of an unknown version.
QJsonObject zarrExtensionOf(const ZarrNode& group);

/// What turns, mirrors or shears an image after all that OME-Zarr says of its place. An edit of that thus still counts.
glm::dmat4 zarrAffineOf(const ZarrNode& group);

/// Sets the space, and what the values mean.
void applyZarrExtension(const ZarrNode& group, VolumeInfo& info);

QJsonObject zarrExtensionFor(const VolumeInfo& info, const glm::dmat4& affine);

} // namespace voxray
