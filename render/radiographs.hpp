#pragma once

#include "compute/ct/geometry.hpp"
#include "compute/device/tracer.hpp"
#include "render/scene/render_layer.hpp"

namespace voxray {

struct Radiography {
    glm::ivec2 detector{1};
    /// If set, the values are Hounsfield units, and this is water's attenuation. Otherwise they are attenuations.
    std::optional<double> waterPerMm;
    double stepInVoxels = 0.5;
    int timepoint = 0;
    std::optional<Tracer> tracer;
};

/// The line integrals through a layer, whose world is in millimetres, as a slice of floats for each view. A view
/// without a matrix is NaN. Rays begin at the source, and go on to the end of the volume.
Volume radiographsOf(const Device& device, RenderLayer layer, const ScanGeometry& geometry, const Radiography& how,
                     const Progress& progress = {});

} // namespace voxray
