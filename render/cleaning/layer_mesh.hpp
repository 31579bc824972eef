#pragma once

#include "compute/device/device.hpp"
#include "compute/surfaces/mesh.hpp"
#include "compute/volume/half_spaces.hpp"
#include "render/scene/scene.hpp"

namespace voxray {

/// What planes in world space keep of a volume.
HalfSpaces keptBy(std::span<const ClipPlane> planes, const VolumeInfo& placed);

/// The closed surface of a layer's visible labels, or its isosurface, as the scene places, cleans and cuts it. Throws
/// `Error` if there is none.
Mesh meshOf(const Scene& scene, const Layer& layer, const DeviceSupply& device, const Progress& progress = {});

} // namespace voxray
