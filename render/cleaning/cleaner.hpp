#pragma once

#include "compute/algebra/workspace.hpp"
#include "render/cleaning/cleaning.hpp"

namespace voxray {

/// Carries out cleanings on a device. It remembers what the last one hid, so that one more step costs only that step.
class Cleaner {
public:
    explicit Cleaner(Device device) : device_(std::move(device)) {}

    /// Some channels and timepoints of a volume on the guide's grid, with `fill` in place of what is hidden, or else
    /// gaps.
    Volume cleaned(const Volume& volume, std::span<const int> channels, std::span<const int> timepoints,
                   const Cleaning& cleaning, std::optional<double> fill, const Progress& progress = {});

    /// 1 where a field has one of those values and is not hidden, and 0 elsewhere.
    Volume matter(const Field& field, int timepoint, std::span<const ValueRange> values, const Cleaning& cleaning,
                  const Progress& progress = {});

    /// Lets go of what it remembers of a field that is not among these layers'.
    void keepOnlyFor(std::span<const Layer> layers);

private:
    const std::shared_ptr<Array>& hiddenBy(Workspace& workspace, const Cleaning& cleaning, int timepoint);

    Device device_;
    Cleaning last_;
    int lastTimepoint_ = 0;
    std::shared_ptr<Array> lastHidden_;
};

/// The layer's field at a timepoint, in its place, with `fill` or else gaps in place of what is hidden.
VolumeField shownOf(const Layer& layer, int timepoint, std::optional<double> fill, const DeviceSupply& device,
                    const Progress& progress = {});

} // namespace voxray
