#pragma once

#include "compute/ct/geometry.hpp"
#include "compute/device/tracer.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

struct Radiography {
    glm::ivec2 detector{1};
    /// If set, the values are Hounsfield units, and this is water's attenuation. Otherwise they are attenuations.
    std::optional<double> waterPerMm;
    std::optional<Tracer> tracer;
};

/// The line integrals through a field, whose world is in millimetres, as a slice of floats for each view. A view
/// without a matrix is NaN. Rays begin at the source, and go on to the end of the volume, which goes through the device
/// in slabs if it must.
Volume radiographsOf(const Device& device, const VolumeField& object, const ScanGeometry& geometry,
                     const Radiography& how, const Progress& progress = {});

} // namespace voxray
