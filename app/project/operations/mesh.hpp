#pragma once

#include "app/project/operations/mesh_options.hpp"
#include "app/project/project.hpp"
#include "compute/device/device.hpp"
#include "compute/surfaces/mesh.hpp"
#include "compute/volume/half_spaces.hpp"

namespace voxray {

/// What planes in world space keep of a volume.
HalfSpaces keptBy(std::span<const ClipPlane> planes, const VolumeInfo& placed);

/// A closed surface for each of a layer's visible labels, or its isosurface, as the project places, cleans and cuts it.
/// Throws `Error` if there is none.
Mesh meshOf(const Project& project, const Layer& layer, const DeviceSupply& device, const MeshOptions& options = {},
            const Progress& progress = {});

/// As STL or PLY, by the path's suffix. Returns the number of its triangles.
std::size_t saveMesh(const Project& project, const Layer& layer, const QString& path, const DeviceSupply& device,
                     const MeshOptions& options, const Progress& progress = {});

} // namespace voxray
