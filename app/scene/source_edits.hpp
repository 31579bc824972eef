#pragma once

#include "app/scene/source.hpp"
#include "compute/device/device.hpp"

// Changes to a scene's volumes, which the rest of the scene must follow.
namespace voxray {

/// Measures, planes, curves and the focus were placed on voxels, and move with them.
void carryMarks(Scene& scene, const glm::dmat4& newFromOld);
/// So does what the camera and the slices look at, in a volume that has grown by `scale`.
void carryView(Scene& scene, const glm::dmat4& newFromOld, double scale);

/// The scene, and its keyframes, without that layer. Lengths follow the unit of whichever layer is then first.
Scene withoutLayer(Scene scene, std::size_t index);

/// The scene with one source's layers showing another, and what was computed from it computed anew. They keep their
/// look, and the camera its scale and direction.
Scene withReplaced(Scene scene, const Source& old, const std::shared_ptr<const Source>& source,
                   const DeviceSupply& device, const Progress& progress = {});

/// The scene, and its keyframes, with a source's spacing and unit corrected in all its layers.
Scene withCorrected(Scene scene, const Source& old, glm::dvec3 spacing, const std::string& unit);

} // namespace voxray
