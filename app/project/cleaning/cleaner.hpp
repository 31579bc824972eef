#pragma once

#include "app/project/view_scene.hpp"
#include "compute/filters/hiding.hpp"

#include <list>

namespace voxray {

/// Carries out cleanings. It remembers the last few, so that a step more or less costs only the tiles that it changes.
class Cleaner {
public:
    explicit Cleaner(Device device) : device_(std::move(device)) {}

    /// Some channels and timepoints of a volume on the guide's grid, with `fill` in place of what is hidden, or else
    /// gaps. There must be a guide. Each box is computed when it is read.
    Volume cleaned(const Volume& volume, std::span<const int> channels, std::span<const int> timepoints,
                   const Cleaning& cleaning, std::optional<double> fill, const Progress& progress = {}) const;

    /// 1 where a field has one of those values and is not hidden, and 0 elsewhere.
    Volume foreground(const Field& field, int timepoint, std::span<const ValueRange> values, const Cleaning& cleaning,
                      const Progress& progress = {}) const;

    /// With cleaned fields in place of those that have something hidden. Those of the last few scenes are remembered,
    /// so that the renderer meets the same ones again.
    RenderScene applied(const ViewScene& scene, const Progress& progress = {});

private:
    /// What a cleaning hides at one timepoint.
    struct Masks {
        Cleaning cleaning;
        int timepoint = 0;
        std::vector<HidingMask> afterSteps; ///< from none of them to all

        /// How many of those hold for another cleaning too.
        std::size_t sharedWith(const Cleaning& other, int otherTimepoint) const;
    };

    struct CleanedField {
        Hiding hiding;
        Masks masks;
        VolumeField uncleaned; ///< never streamed
        std::shared_ptr<const EditedSource> voxels;
        std::shared_ptr<const Field> field;
    };

    Masks masksOf(const Cleaning& cleaning, int timepoint, const Masks& known, const Progress& progress) const;
    CleanedField nextVersion(const Hiding& hiding, Masks masks, const Progress& progress) const;
    std::shared_ptr<const Field> cleanedField(const Hiding& hiding, int timepoint, const Progress& progress);
    void keepOnlyFor(const ViewScene& scene);

    Device device_;
    std::list<CleanedField> remembered_; // the latest first
};

/// From 0.
std::vector<int> countedUpTo(int count);

/// The layer's field at a timepoint, in its place, with `fill` or else gaps in place of what is hidden.
VolumeField shownOf(const Layer& layer, int timepoint, std::optional<double> fill, const DeviceSupply& device,
                    const Progress& progress = {});

} // namespace voxray
