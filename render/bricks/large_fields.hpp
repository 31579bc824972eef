#pragma once

#include "compute/device/tracer.hpp"
#include "render/scene/render_scene.hpp"

namespace voxray {

/// What a field takes on a device if it is there whole.
std::size_t bytesOnDevice(const VolumeInfo& info);

/// Of the visible layers, each once.
std::vector<std::shared_ptr<const Field>> shownFieldsOf(const RenderScene& scene);

/// Whether the scene's voxels are too many for the memory limit, for one of the device's allocations, or for the reach
/// of that tracer. If one field is, all are drawn from bricks.
bool needsBricks(const RenderScene& scene, const Device& device, Tracer tracer);

/// The field itself, and ever coarser copies that have its voxels as their world. If it has no pyramid, one is made in
/// memory.
std::vector<VolumeField> pyramidLevelsOf(const Field& field, Interpolation downsampling, std::size_t memoryLimit,
                                         const Progress& progress);

/// The longest of the edges that a level has made longer, in world space. 0 for the field itself.
double coarsenedEdgeOf(const VolumeInfo& placed, std::span<const VolumeField> levels, std::size_t level);

} // namespace voxray
