#pragma once

#include "compute/ct/padded_detector.hpp"
#include "compute/ct/scan.hpp"
#include "compute/device/uploader.hpp"
#include "compute/filters/fft.hpp"

namespace voxray {

enum class RampFilter { Ramp, SheppLogan, Hann };

struct Filtering {
    RampFilter filter = RampFilter::Ramp;
    bool removesRings = false;
    /// A line integral p becomes the sum of these times p, p², …
    std::array<double, kernel::hardeningTerms> hardening{1};

    bool operator==(const Filtering&) const = default;
};

/// Reads, corrects, weights and filters a scan's views, a batch at a time. What it is given must outlive it.
class ViewFilter {
public:
    /// Ring removal reads all views once, which is what `progress` hears of.
    ViewFilter(const Device& device, const Scan& scan, const Orbit& orbit, const PaddedDetectorPlan& plan,
               const Filtering& filtering, const Progress& progress);

    /// Queues the work for the orbit's views from `first` on. The result holds them column by column, until the next
    /// call.
    const Array& filtered(int first, int count);

private:
    const cl::Memory& uploaded(int first, int count);
    void findRings(const Progress& progress);
    KernelName kernel(const char* function) const;

    Device device_;
    const Scan& scan_;
    const Orbit& orbit_;
    kernel::PaddedDetector padded_;
    kernel::Detector detector_;
    ElementType sentType_;
    std::vector<float> gains_;
    Array calibration_;
    Array weights_;
    Array response_;
    Array pairs_;
    Array columns_;
    Uploader uploader_;
    Fft fft_;
};

} // namespace voxray
