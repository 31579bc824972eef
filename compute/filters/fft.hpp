#pragma once

#include "compute/device/device.hpp"

#include <glm/vec3.hpp>

namespace voxray {

enum class FftDirection { Forward, Inverse };

/// Discrete Fourier transforms of any size, in place, with NumPy's conventions: the forward one has exp(−2πi…), and the
/// inverse one divides by the number of elements.
class Fft {
public:
    /// For `batches` complex arrays of that size, one after the other. Compiles kernels, which may take seconds.
    Fft(Device device, ElementType type, glm::ivec3 size, FftDirection direction, std::size_t batches = 1);
    Fft(const Fft&) = delete;
    Fft& operator=(const Fft&) = delete;
    ~Fft();

    void transform(Array& array);

private:
    struct Plan;
    std::unique_ptr<Plan> plan_;
};

} // namespace voxray
