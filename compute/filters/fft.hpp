#pragma once

#include "compute/device/device.hpp"

#include <glm/vec3.hpp>

#include <optional>

namespace voxray {

enum class FftDirection { Forward, Inverse };

/// The first length from there on that transforms quickly.
int fastFftLength(int least);

/// Discrete Fourier transforms of any size, in place, with NumPy's conventions: the forward one has exp(−2πi…), and the
/// inverse one divides by the number of elements.
class Fft {
public:
    /// For `batches` complex arrays of that size, one after the other. Compiles kernels, which may take seconds: for
    /// both directions, or `only` one.
    Fft(Device device, ElementType type, glm::ivec3 size, std::optional<FftDirection> only, std::size_t batches = 1);
    Fft(const Fft&) = delete;
    Fft& operator=(const Fft&) = delete;
    ~Fft();

    void transform(Array& array, FftDirection direction);

private:
    struct Plan;
    std::unique_ptr<Plan> plan_;
};

} // namespace voxray
