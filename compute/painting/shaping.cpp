#include "compute/painting/shaping.hpp"

#include "compute/calculator/calculator.hpp"
#include "compute/error.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/memory_source.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

VoxelBox boundsOfLabel(const LabelCanvas& canvas, const Progress& progress) {
    const VoxelBox bounds = canvas.boundsOf([&](LabelIndex index) { return index == canvas.label; }, progress);
    if (voxelsIn(bounds) == 0) throw Error("this label has no voxels yet");
    return bounds;
}

/// 1 where the box has the label.
Array maskOfLabel(const LabelCanvas& canvas, const VoxelBox& box) {
    Array mask(ElementType::UInt8, shapeOf(box));
    const HostEdit<std::uint8_t> bytes = mask.edit<std::uint8_t>();
    for (const VoxelBox& tile : canvas.voxels->tilesMeeting(box)) {
        const std::vector<LabelIndex> indices = canvas.indicesIn(tile);
        forEachVoxel(box, tile, [&](glm::ivec3 voxel, std::size_t offset) {
            bytes[indexIn(box.size, voxel - box.origin)] = indices[offset] == canvas.label ? 1 : 0;
        });
    }
    return mask;
}

/// The expression's values for the mask `a`, one timepoint after another.
std::vector<float> valuesOfExpression(const std::string& expression, const VolumeInfo& grid, Array mask,
                                      const DeviceSupply& device, const Progress& progress) {
    const Volume input = volumeInMemory(grid, std::move(mask));
    const Volume result = retyped(*calculate(parseExpression(expression, {"a"}), {&input, 1}, device, progress).volume,
                                  ElementType::Float32);
    std::vector<float> values;
    for (int timepoint = 0; timepoint < grid.timepoints; ++timepoint) {
        const Array field = result.source->read({.size = grid.size, .field = {0, timepoint}});
        values.insert(values.end(), field.read<float>().begin(), field.read<float>().end());
    }
    return values;
}

std::vector<float> filteredLabel(const std::string& expression, const LabelCanvas& canvas, const VoxelBox& box,
                                 const DeviceSupply& device, const Progress& progress) {
    const VolumeInfo grid{.size = box.size, .worldFromVoxel = glm::dmat3(canvas.grid.worldFromVoxel)};
    return valuesOfExpression(expression, grid, maskOfLabel(canvas, box), device, progress);
}

/// Gives each voxel of the box `indexAt(voxel within the box, its index)`.
template <class IndexAt> LabelVoxels withBoxDrawn(const LabelCanvas& canvas, const VoxelBox& box, IndexAt indexAt) {
    return canvas.drawn({&box, 1}, [&](const VoxelBox& tile, std::span<LabelIndex> indices) {
        forEachVoxel(box, tile, [&](glm::ivec3 voxel, std::size_t offset) {
            indices[offset] = indexAt(voxel - box.origin, indices[offset]);
        });
    });
}

/// A slice's signed distances from its outline, which are positive within.
struct DistanceSlice {
    std::span<const float> distances;
    glm::ivec2 size{0};
    glm::dvec2 spacing{1};

    double at(glm::dvec2 place) const {
        const glm::dvec2 inside = glm::clamp(place, glm::dvec2(0), glm::dvec2(size - 1));
        const glm::ivec2 cell = glm::min(glm::ivec2(inside), size - 2);
        const glm::dvec2 weight = inside - glm::dvec2(cell);
        const auto row = [&](int y) {
            const std::size_t first = static_cast<std::size_t>(y) * size.x + cell.x;
            return glm::mix<double>(distances[first], distances[first + 1], weight.x);
        };
        return glm::mix(row(cell.y), row(cell.y + 1), weight.y) - glm::length((place - inside) * spacing);
    }

    template <class Visit> void forEachInside(Visit visit) const {
        for (std::size_t offset = 0; offset < distances.size(); ++offset)
            if (distances[offset] > 0) visit(glm::dvec2(offset % size.x, offset / size.x));
    }

    glm::dvec2 centroid() const {
        glm::dvec3 sum(0);
        forEachInside([&](glm::dvec2 place) { sum += glm::dvec3(place, 1); });
        return glm::dvec2(sum) / sum.z;
    }
};

/// How far the shape moves from one slice to the other. A part that appears moves the centroid but not the rest, so
/// the shift must make the two overlap more.
glm::dvec2 driftBetween(const DistanceSlice& from, const DistanceSlice& to) {
    const glm::dvec2 shift = to.centroid() - from.centroid();
    int gain = 0;
    from.forEachInside([&](glm::dvec2 place) { gain += (to.at(place + shift) > 0) - (to.at(place) > 0); });
    return gain > 0 ? shift : glm::dvec2(0);
}

/// The axis along which the largest share of the slices is empty, and those that are not.
std::pair<int, std::vector<int>> paintedSlicesOf(const Array& mask, glm::ivec3 size) {
    std::array<std::vector<bool>, 3> isPainted;
    for (int axis = 0; axis < 3; ++axis) isPainted[axis].resize(size[axis]);
    const std::span<const std::uint8_t> bytes = mask.read<std::uint8_t>();
    forEachVoxel({.size = size}, {.size = size}, [&](glm::ivec3 voxel, std::size_t offset) {
        for (int axis = 0; bytes[offset] != 0 && axis < 3; ++axis) isPainted[axis][voxel[axis]] = true;
    });
    const auto sparsest = std::ranges::min_element(isPainted, {}, [](const std::vector<bool>& slices) {
        return static_cast<double>(std::ranges::count(slices, true)) / static_cast<double>(slices.size());
    });
    std::vector<int> painted;
    for (int slice = 0; slice < std::ssize(*sparsest); ++slice)
        if ((*sparsest)[slice]) painted.push_back(slice);
    if (painted.size() == sparsest->size())
        throw Error("this label has no empty slices between painted ones; those must lie along its grid, not tilted");
    return {static_cast<int>(sparsest - isPainted.begin()), painted};
}

} // namespace

LabelVoxels withSmoothedLabel(const LabelCanvas& canvas, double sigma, const DeviceSupply& device,
                              const Progress& progress) {
    const VoxelBox box = canvas.widened(boundsOfLabel(canvas, stage(progress, 0, 0.2)),
                                        glm::min(glm::ceil(3 * sigma / canvas.grid.spacing()), 1e6));
    std::vector<float> shares =
        filteredLabel("gaussian(a, " + textOfNumber(sigma) + ')', canvas, box, device, stage(progress, 0.2, 1));

    const std::vector<LabelIndex> indices = canvas.indicesIn(box);
    for (std::size_t offset = 0; offset < shares.size(); ++offset)
        if (canvas.isSpared(indices[offset])) shares[offset] = 0;
    std::vector<float> ranked = shares;
    const auto last = ranked.begin() + std::ranges::count(indices, canvas.label) - 1;
    std::ranges::nth_element(ranked, last, std::greater{});
    return withBoxDrawn(canvas, box, [&](glm::ivec3 voxel, LabelIndex index) {
        return shares[indexIn(box.size, voxel)] >= *last ? canvas.label
               : index == canvas.label                   ? canvas.background
                                                         : index;
    });
}

// Raya and Udupa's shape-based interpolation.
LabelVoxels withInterpolatedSlices(const LabelCanvas& canvas, const DeviceSupply& device, const Progress& progress) {
    const VoxelBox box = boundsOfLabel(canvas, stage(progress, 0, 0.3));
    const Array mask = maskOfLabel(canvas, box);
    const std::pair<int, std::vector<int>> found = paintedSlicesOf(mask, box.size);
    const int axis = found.first, across = (axis + 1) % 3, down = (axis + 2) % 3;
    const std::vector<int>& painted = found.second;

    // Each painted slice is a timepoint, with a rim, so that it has an outside.
    const glm::dvec3 spacing = canvas.grid.spacing();
    const VolumeInfo grid{.size = {box.size[across] + 2, box.size[down] + 2, 1},
                          .timepoints = static_cast<int>(painted.size()),
                          .worldFromVoxel = glm::scale(glm::dmat4(1), {spacing[across], spacing[down], spacing[axis]})};
    Array stack(ElementType::UInt8, {grid.voxelCount() * painted.size()});
    for (std::size_t key = 0; key < painted.size(); ++key) {
        VoxelBox slice{.size = box.size};
        slice.origin[axis] = painted[key];
        slice.size[axis] = 1;
        const HostEdit<std::uint8_t> to = stack.edit<std::uint8_t>();
        forEachVoxel(slice, {.size = box.size},
                     [&, from = mask.read<std::uint8_t>()](glm::ivec3 voxel, std::size_t at) {
                         to[indexIn(grid.size, {voxel[across] + 1, voxel[down] + 1, key})] = from[at];
                     });
    }
    const std::vector<float> distances =
        valuesOfExpression("distance(a) - distance(not a)", grid, std::move(stack), device, stage(progress, 0.3, 1));

    std::vector<DistanceSlice> slices;
    std::vector<glm::dvec2> drifts;
    for (std::size_t key = 0; key < painted.size(); ++key) {
        slices.push_back(
            {std::span(distances).subspan(key * grid.voxelCount(), grid.voxelCount()), grid.size, grid.spacing()});
        if (key > 0) drifts.push_back(driftBetween(slices[key - 1], slices[key]));
    }
    return withBoxDrawn(canvas, box, [&](glm::ivec3 voxel, LabelIndex index) {
        const std::size_t key = std::ranges::upper_bound(painted, voxel[axis]) - painted.begin() - 1;
        if (painted[key] == voxel[axis]) return index;
        const double along = static_cast<double>(voxel[axis] - painted[key]) / (painted[key + 1] - painted[key]);
        const glm::dvec2 place(voxel[across] + 1, voxel[down] + 1);
        const double distance = glm::mix(slices[key].at(place - along * drifts[key]),
                                         slices[key + 1].at(place + (1 - along) * drifts[key]), along);
        return distance > 0 ? canvas.label : index;
    });
}

LabelVoxels withSplitLabel(const LabelCanvas& canvas, const std::function<LabelIndex(std::size_t)>& addLabels,
                           const DeviceSupply& device, const Progress& progress) {
    const VoxelBox box = canvas.widened(boundsOfLabel(canvas, stage(progress, 0, 0.2)), glm::ivec3(1));
    const std::vector<float> parts = filteredLabel("split(a)", canvas, box, device, stage(progress, 0.2, 1));
    std::vector<std::size_t> sizes(static_cast<std::size_t>(std::ranges::max(parts)) + 1);
    for (const float part : parts) ++sizes[static_cast<std::size_t>(part)];
    if (sizes.size() <= 2) throw Error("this label is one piece with no neck; erase a line through it first");
    const auto largest = static_cast<LabelIndex>(std::max_element(sizes.begin() + 1, sizes.end()) - sizes.begin());
    const LabelIndex firstNew = addLabels(sizes.size() - 2);
    return withBoxDrawn(canvas, box, [&](glm::ivec3 voxel, LabelIndex index) {
        const auto part = static_cast<LabelIndex>(parts[indexIn(box.size, voxel)]);
        return part == 0 || part == largest ? index : firstNew + part - (part > largest ? 2 : 1);
    });
}

} // namespace voxray
