#pragma once

#include "compute/ct/options.hpp"
#include "compute/ct/padded_detector.hpp"
#include "compute/filters/fft.hpp"

namespace voxray {

struct FilterResponse {
    FilterWindow window = FilterWindow::Ramp;
    double cutOff = HUGE_VAL; ///< in cycles a pixel, where a low-pass filter leaves a half
};

/// Weights and filters batches of views for FDK.
class RampFilter {
public:
    /// For those rows of the padded detector, which begin and end at even ones.
    RampFilter(const Device& device, const PaddedDetectorPlan& plan, Band rows, const FilterResponse& response);

    /// Queues the work for the orbit's views from `first` on, as `ViewReader` gives their rows `read`. The result holds
    /// them column by column, until the next call.
    const Array& filtered(const Array& integrals, Band read, int first, int count);

private:
    Device device_;
    kernel::PaddedDetector padded_;
    Band rows_;
    Array weights_;
    Array response_;
    Array pairs_;
    Array columns_;
    Fft fft_;
};

} // namespace voxray
