#pragma once

#include "compute/ct/orbit.hpp"
#include "compute/filters/fft.hpp"

namespace voxray {

/// What Paganin's method must know of an object of one material.
struct PhaseContrast {
    double deltaOverBeta = 0; ///< of its refractive index, 1 − δ + iβ
    double energyKeV = 0;
    double propagationMm = 0; ///< from the axis to the detector
};

/// Takes the fringes of propagation out of batches of line integrals, by Paganin and others (2002).
class PhaseRetrieval {
public:
    PhaseRetrieval(const Device& device, const Orbit& orbit, const PhaseContrast& contrast);

    /// Queues the work, for that many whole pictures.
    void apply(Array& integrals, int count);

private:
    Device device_;
    glm::ivec2 size_;
    glm::vec2 lengths_; ///< of the filter, in pixels
    glm::ivec2 padded_;
    Array pairs_;
    Fft fft_;
};

} // namespace voxray
