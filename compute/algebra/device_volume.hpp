#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// A volume as kernels read it: an array for each field, which goes to the device when it is first used.
struct DeviceVolume {
    VolumeInfo info;
    std::vector<std::shared_ptr<const Array>> fields; ///< the channels of the first timepoint, then of the next
    std::shared_ptr<const VoxelSource> streamed;      ///< instead of those, if it is too large; only formulas read it

    /// A lone channel or timepoint stands for all.
    FieldIndex own(FieldIndex index) const {
        return {info.channels == 1 ? 0 : index.channel, info.timepoints == 1 ? 0 : index.timepoint};
    }
    const std::shared_ptr<const Array>& field(FieldIndex index) const {
        return fields[own(index).timepoint * info.channels + own(index).channel];
    }
};

/// In the order of `DeviceVolume::fields`.
inline std::vector<FieldIndex> fieldsOf(const VolumeInfo& info) {
    std::vector<FieldIndex> indices;
    for (int timepoint = 0; timepoint < info.timepoints; ++timepoint)
        for (int channel = 0; channel < info.channels; ++channel) indices.push_back({channel, timepoint});
    return indices;
}

/// The description of new values on the same grid.
inline VolumeInfo holding(VolumeInfo info, ElementType type, Rescale rescale = {}) {
    info.type = type;
    info.rescale = rescale;
    info.semantics = {};
    info.segmentations.clear();
    return info;
}

} // namespace voxray
