#pragma once

#include "compute/progress.hpp"
#include "compute/volume/value_range.hpp"
#include "compute/volume/volume.hpp"

#include <cmath>
#include <limits>

namespace voxray {

/// Calls `visit(field, part)` for each channel of each timepoint, with its part of the progress.
template <class Visit> void forEachField(const VolumeInfo& info, const Progress& progress, Visit visit) {
    const std::int64_t count = std::int64_t{info.channels} * info.timepoints;
    std::int64_t done = 0;
    for (int timepoint = 0; timepoint < info.timepoints; ++timepoint)
        for (int channel = 0; channel < info.channels; ++channel, ++done)
            visit(FieldIndex{channel, timepoint}, partOf(progress, done, count));
}

/// Calls `visit(slab, box)` for each slab of a field, where `slab` is an `Array`.
template <class Visit> void forEachSlab(const Volume& volume, FieldIndex field, const Progress& progress, Visit visit) {
    for (const VoxelBox& box : slabsOf(volume.info, field)) {
        visit(volume.source->read(box), box);
        report(progress, static_cast<double>(box.origin.z + box.size.z) / volume.info.size.z);
    }
}

/// Calls `visit(row, y, z)` for each row of a field, where `row` is a span of the stored type.
template <class Visit> void forEachRow(const Volume& volume, FieldIndex field, const Progress& progress, Visit visit) {
    forEachSlab(volume, field, progress, [&](const Array& slab, const VoxelBox& box) {
        withElementType(slab.type(), [&]<class T>(T) {
            std::span<const T> rest = slab.read<T>();
            for (int z = box.origin.z; z < box.origin.z + box.size.z; ++z)
                for (int y = 0; y < box.size.y; ++y, rest = rest.subspan(box.size.x))
                    visit(rest.first(box.size.x), y, z);
        });
    });
}

template <class T> bool isFinite(T number) {
    if constexpr (std::is_floating_point_v<T>) return std::isfinite(number);
    return true;
}

/// The stored range of a run of voxels. Sets `hasGaps` if it meets one that is not finite.
template <class T> ValueRange rangeOf(std::span<const T> run, bool& hasGaps) {
    using Real = decltype(realValue(T{}));
    Real low = std::numeric_limits<Real>::max(), high = std::numeric_limits<Real>::lowest();
    for (const T element : run) {
        const Real value = realValue(element);
        if (isFinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        } else {
            hasGaps = true;
        }
    }
    return low <= high ? ValueRange{static_cast<double>(low), static_cast<double>(high)} : ValueRange{};
}

inline ValueRange rescaled(const ValueRange& stored, const Rescale& rescale) {
    ValueRange values;
    if (stored.isEmpty()) return values;
    values.include(rescale.valueOf(stored.low));
    values.include(rescale.valueOf(stored.high));
    return values;
}

} // namespace voxray
