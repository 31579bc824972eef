#include "compute/device/work_size.hpp"
#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/nearest_element.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

std::string describe(glm::ivec3 triple, const std::string& separator) {
    return std::to_string(triple.x) + separator + std::to_string(triple.y) + separator + std::to_string(triple.z);
}

void requireSpacing(glm::dvec3 spacing) {
    // Beyond these, a transform cannot be inverted in single precision.
    for (const double edge : {spacing.x, spacing.y, spacing.z})
        if (!(edge > 1e-15 && edge < 1e15)) throw Error("a spacing must lie between 1e-15 and 1e15");
}

void requireSize(glm::dvec3 size) {
    constexpr double longestAxis = 0x1p24, mostVoxels = 1e12;
    if (std::min({size.x, size.y, size.z}) < 1) throw Error("a volume needs at least one voxel along each axis");
    if (std::max({size.x, size.y, size.z}) > longestAxis || size.x * size.y * size.z > mostVoxels)
        throw Error("resampling would make too many voxels; check the size, or the spacing and its unit");
}

/// A grid along the same axes as an old one, in units of the old voxels.
struct Grid {
    glm::ivec3 size;
    glm::dvec3 step;
    glm::dvec3 first; ///< the centre of its first voxel
};

/// The run of old voxels along one axis that a new one is made of.
struct Footprint {
    int first = 0;
    std::vector<double> weights;

    int end() const { return first + static_cast<int>(weights.size()); }
};

/// Weighs the old voxels by their overlap with the new one. Widened to an old voxel, that is linear interpolation.
Footprint footprintAt(double centre, double step, int length, Interpolation interpolation) {
    // Keeps rounding errors from choosing a voxel, or from letting in a NaN that only touches the footprint.
    constexpr double sliver = 1e-7;
    const auto voxelAt = [&](double at) {
        return static_cast<int>(std::clamp(std::floor(at + 0.5), 0.0, length - 1.0));
    };
    if (interpolation == Interpolation::Nearest) return {voxelAt(centre + sliver), {1}};

    const double reach = std::max(step, 1.0) / 2;
    const int first = voxelAt(centre - reach + sliver), last = voxelAt(centre + reach - sliver);
    const double low = std::max(centre - reach, first - 0.5), high = std::min(centre + reach, last + 0.5);
    Footprint footprint{first, {}};
    for (int voxel = first; voxel <= last; ++voxel)
        footprint.weights.push_back((std::min(high, voxel + 0.5) - std::max(low, voxel - 0.5)) / (high - low));
    return footprint;
}

using Footprints = std::span<const Footprint>;

/// The old voxels of one slice that lie under some new columns and rows.
VoxelBox boxUnder(Footprints columns, Footprints rows, int slice, FieldIndex field) {
    const glm::ivec3 origin(columns.front().first, rows.front().first, slice);
    return {origin, glm::ivec3(columns.back().end(), rows.back().end(), slice + 1) - origin, field};
}

/// Some rows of one new slice.
struct Band {
    Footprints columns;
    Footprints rows;
    const Footprint& slice;
    FieldIndex field;
};

template <class T> void pick(const VoxelSource& source, const Band& band, T* out) {
    const VoxelBox box = boxUnder(band.columns, band.rows, band.slice.first, band.field);
    const Array old = source.read(box);
    for (const Footprint& row : band.rows) {
        const T* const oldRow = old.read<T>().data() + static_cast<std::size_t>(row.first - box.origin.y) * box.size.x;
        for (const Footprint& column : band.columns) *out++ = oldRow[column.first - box.origin.x];
    }
}

template <class T> void blend(const VoxelSource& source, const Band& band, T* out) {
    using Sum = std::conditional_t<std::is_arithmetic_v<T>, double, std::complex<double>>;
    VoxelBox box = boxUnder(band.columns, band.rows, band.slice.first, band.field);
    const auto width = static_cast<std::size_t>(box.size.x);

    // Along y and z first, where whole rows are added, which leaves fewer values for the gathers along x.
    std::vector<Sum> sums(width * band.rows.size());
    for (const double sliceWeight : band.slice.weights) {
        const Array old = source.read(box);
        Sum* sum = sums.data();
        for (const Footprint& row : band.rows) {
            const T* oldRow = old.read<T>().data() + (row.first - box.origin.y) * width;
            for (const double rowWeight : row.weights) {
                const double weight = sliceWeight * rowWeight;
                for (std::size_t x = 0; x < width; ++x) sum[x] += weight * static_cast<Sum>(oldRow[x]);
                oldRow += width;
            }
            sum += width;
        }
        ++box.origin.z;
    }
    for (std::size_t y = 0; y < band.rows.size(); ++y)
        for (const Footprint& column : band.columns) {
            const Sum* sum = &sums[y * width + (column.first - box.origin.x)];
            Sum value = 0;
            for (const double weight : column.weights) value += weight * *sum++;
            *out++ = nearestElement<T>(value);
        }
}

Array resampledBox(const Volume& old, const Grid& grid, Interpolation interpolation, const VoxelBox& box) {
    std::vector<Footprint> along[3];
    for (int axis = 0; axis < 3; ++axis)
        for (int index = box.origin[axis]; index < box.origin[axis] + box.size[axis]; ++index)
            along[axis].push_back(footprintAt(grid.first[axis] + index * grid.step[axis], grid.step[axis],
                                              old.info.size[axis], interpolation));

    constexpr std::size_t bandRows = 32;
    const Shape shape = shapeOf(box);
    const std::size_t bandsInSlice = divideRoundingUp(shape[1], bandRows);
    Array voxels(old.info.type, shape);
    const HostEdit<std::byte> bytes = voxels.editBytes();
    forEachInParallel(bandsInSlice * shape[2], [&](std::size_t index) {
        const std::size_t z = index / bandsInSlice, y = index % bandsInSlice * bandRows;
        const Band band{along[0], Footprints(along[1]).subspan(y, std::min(bandRows, shape[1] - y)), along[2][z],
                        box.field};
        withElementType(old.info.type, [&]<class T>(T) {
            T* const out = reinterpret_cast<T*>(bytes.span().data()) + (z * shape[1] + y) * shape[0];
            (interpolation == Interpolation::Nearest ? pick<T> : blend<T>)(*old.source, band, out);
        });
    });
    return voxels;
}

/// The new grid has the old one's centre.
Volume regridded(const Volume& old, glm::ivec3 size, glm::dvec3 step, Interpolation interpolation) {
    if (size == old.info.size && step == glm::dvec3(1)) return old;
    const Grid grid{size, step, (glm::dvec3(old.info.size - 1) - glm::dvec3(size - 1) * step) / 2.0};
    VolumeInfo info = old.info;
    info.size = size;
    info.worldFromVoxel = glm::scale(glm::translate(info.worldFromVoxel, grid.first), step);
    return computedVolume(std::move(info),
                          [=](const VoxelBox& box) { return resampledBox(old, grid, interpolation, box); });
}

} // namespace

Volume cropped(const Volume& volume, glm::ivec3 origin, glm::ivec3 size) {
    for (int axis = 0; axis < 3; ++axis)
        if (origin[axis] < 0 || size[axis] < 1 || size[axis] > volume.info.size[axis] - origin[axis])
            throw Error("a crop of " + describe(size, "x") + " voxels from " + describe(origin, ",") +
                        " does not lie within the volume's " + describe(volume.info.size, "x") +
                        "; voxels are counted from 0");
    VolumeInfo info = volume.info;
    info.size = size;
    info.worldFromVoxel = glm::translate(info.worldFromVoxel, glm::dvec3(origin));
    return computedVolume(std::move(info), [source = volume.source, origin](VoxelBox box) {
        box.origin += origin;
        return source->read(box);
    });
}

Volume resampled(const Volume& volume, glm::ivec3 size, Interpolation interpolation) {
    requireSize(size);
    return regridded(volume, size, glm::dvec3(volume.info.size) / glm::dvec3(size), interpolation);
}

glm::ivec3 sizeForSpacing(const VolumeInfo& info, glm::dvec3 spacing) {
    requireSpacing(spacing);
    const glm::dvec3 size = glm::max(glm::round(glm::dvec3(info.size) * info.spacing() / spacing), 1.0);
    requireSize(size);
    return size;
}

Volume resampledToSpacing(const Volume& volume, glm::dvec3 spacing, Interpolation interpolation) {
    return regridded(volume, sizeForSpacing(volume.info, spacing), spacing / volume.info.spacing(), interpolation);
}

Volume withSpacing(Volume volume, glm::dvec3 spacing, std::optional<std::string> unit) {
    requireSpacing(spacing);
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec4& edge = volume.info.worldFromVoxel[axis];
        edge = edge / glm::length(edge) * spacing[axis];
    }
    if (unit) volume.info.unit = std::move(*unit);
    return volume;
}

} // namespace voxray
