#pragma once

#include "compute/ct/options.hpp"
#include "compute/ct/phase_retrieval.hpp"
#include "compute/ct/scan.hpp"
#include "compute/device/uploader.hpp"
#include "kernels/ct/arguments.h"

namespace voxray {

struct Corrections {
    bool removesRings = false;
    Hardening hardening{1};
    std::optional<PhaseContrast> phase;
};

/// Reads a scan's views a batch at a time, and makes line integrals of them on the device. What it is given must
/// outlive it.
class ViewReader {
public:
    /// It gives at least those rows. Ring removal reads all views once, which is what `progress` hears of.
    ViewReader(const Device& device, const Scan& scan, const Orbit& orbit, const Corrections& corrections, Band rows,
               const Progress& progress);

    Band rows() const { return rows_; }

    /// Queues the work for those places among the orbit's views. The result holds them row by row, with u across the
    /// axis, until the next call. Where it reads whole views, it throws `BlankView` for one that has nothing.
    const Array& read(std::span<const int> places);

private:
    const cl::Memory& uploaded(std::span<const int> places);
    void findRings(const Progress& progress);
    KernelName kernel(const char* function) const;

    Device device_;
    const Scan& scan_;
    const Orbit& orbit_;
    Band rows_;
    Band sent_; ///< of the stored rows
    ElementType sentType_;
    kernel::Detector detector_;
    std::vector<float> gains_;
    Array calibration_;
    Array rings_;
    Array integrals_;
    Uploader uploader_;
    std::optional<PhaseRetrieval> phase_;
};

/// The places from 0 to `count`, in batches.
std::vector<std::vector<int>> batchesOf(std::size_t count);

} // namespace voxray
