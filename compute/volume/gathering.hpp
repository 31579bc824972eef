// Reductions over a field's rows, on all cores. A `Result` starts empty, and can `include` a later one. How the rows
// are divided does not depend on the number of cores, so sums round alike on every machine.
#pragma once

#include "compute/device/work_size.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/rows.hpp"

namespace voxray {

inline constexpr std::size_t bandVoxels = std::size_t{1} << 18;

/// Calls `add(result, row, y, z)` for each row of a slab.
template <class Result, class T, class Add> Result gatheredRows(std::span<const T> slab, const VoxelBox& box, Add add) {
    const std::size_t width = box.size.x, rows = slab.size() / width;
    const std::size_t bandRows = std::max<std::size_t>(bandVoxels / width, 1);
    std::vector<Result> bands(divideRoundingUp(rows, bandRows));
    forEachInParallel(bands.size(), [&](std::size_t band) {
        Result result;
        for (std::size_t row = band * bandRows; row < std::min((band + 1) * bandRows, rows); ++row)
            add(result, slab.subspan(row * width, width), static_cast<int>(row % box.size.y),
                box.origin.z + static_cast<int>(row / box.size.y));
        bands[band] = std::move(result);
    });
    Result whole;
    for (const Result& band : bands) whole.include(band);
    return whole;
}

/// The same for a field, whose rows are spans of the stored type.
template <class Result, class Add>
Result gathered(const Volume& volume, FieldIndex field, const Progress& progress, Add add) {
    const auto ofSlab = [&](const Array& slab, const VoxelBox& box) {
        return withElementType(slab.type(), [&]<class T>(T) { return gatheredRows<Result>(slab.read<T>(), box, add); });
    };
    Result whole;
    if (!volume.info.semantics.padding || volume.source->isStreamed()) {
        forEachSlab(volume, field, progress,
                    [&](const Array& slab, const VoxelBox& box) { whole.include(ofSlab(slab, box)); });
        return whole;
    }
    // Its gaps are made as it is read: thin slabs share that among the cores, and stay in their caches.
    const std::vector<VoxelBox> slabs = slabsOf(volume.info, field, bandVoxels);
    std::vector<Result> parts(slabs.size());
    forEachInParallel(
        slabs.size(), [&](std::size_t at) { parts[at] = ofSlab(volume.source->read(slabs[at]), slabs[at]); }, progress);
    for (const Result& part : parts) whole.include(part);
    return whole;
}

} // namespace voxray
