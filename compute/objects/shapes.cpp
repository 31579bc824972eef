#include "compute/objects/shapes.hpp"

#include "compute/device/work_size.hpp"
#include "compute/objects/crofton.hpp"
#include "compute/objects/principal_axes.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/gathering.hpp"
#include "compute/volume/label_runs.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

#include <numbers>
#include <numeric>

namespace voxray {
namespace {

/// Sums over voxels. The moments are taken about one of them, so they are whole numbers and stay small.
struct ShapeTally {
    glm::ivec3 origin{0};
    glm::ivec3 middleOfLongestRun{0};
    int longestRun = 0;
    bool touchesEdge = false;
    double voxels = 0;
    glm::dvec3 offsets{0};
    glm::dvec3 squares{0};
    glm::dvec3 products{0}; ///< xy, yz and zx
    std::uint64_t exitWeights = 0;
    glm::dvec3 low{HUGE_VAL}; ///< of the centres, in world space
    glm::dvec3 high{-HUGE_VAL};

    static ShapeTally ofRun(glm::ivec3 first, int length, const VolumeInfo& grid) {
        const glm::ivec3 last = first + glm::ivec3(length - 1, 0, 0);
        const double count = length;
        const glm::dvec3 from = grid.worldFromVoxel * glm::dvec4(first, 1),
                         to = from + glm::dvec3(grid.worldFromVoxel[0]) * (count - 1);
        const auto touches = [&](int axis) {
            return grid.size[axis] > 1 && (first[axis] == 0 || last[axis] == grid.size[axis] - 1);
        };
        return {.origin = first,
                .middleOfLongestRun = (first + last) / 2,
                .longestRun = length,
                .touchesEdge = touches(0) || touches(1) || touches(2),
                .voxels = count,
                .offsets = {count * (count - 1) / 2, 0, 0},
                .squares = {count * (count - 1) * (2 * count - 1) / 6, 0, 0},
                .low = glm::min(from, to),
                .high = glm::max(from, to)};
    }

    void include(const ShapeTally& other) {
        if (voxels == 0) origin = other.origin;
        const auto next = [](glm::dvec3 vector) { return glm::dvec3(vector.y, vector.z, vector.x); };
        const glm::dvec3 shift = other.origin - origin, shifted = other.offsets + other.voxels * shift;
        voxels += other.voxels;
        offsets += shifted;
        squares += other.squares + shift * (other.offsets + shifted);
        products += other.products + other.offsets * next(shift) + shift * next(shifted);
        exitWeights += other.exitWeights;
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
        touchesEdge = touchesEdge || other.touchesEdge;
        if (other.longestRun <= longestRun) return;
        longestRun = other.longestRun;
        middleOfLongestRun = other.middleOfLongestRun;
    }
};

using ShapeTallies = TalliesByLabel<ShapeTally>;

/// For each voxel from `first` to before `end` in a row of `slices`, the weights of the steps that leave its label.
template <class Index>
std::vector<std::uint16_t> exitWeightsAlong(std::span<const Index> slices, glm::ivec3 size, glm::ivec3 first, int end,
                                            const CroftonStencil& stencil) {
    int all = 0;
    for (const CroftonStencil::Step& step : stencil.steps) all += step.weight;
    std::vector<std::uint16_t> exits(end - first.x, static_cast<std::uint16_t>(all));
    for (const auto [offset, weight] : stencil.steps) {
        const glm::ivec3 from(std::max(first.x, -offset.x), first.y, first.z), to = from + offset;
        const int count = std::min(end, size.x - offset.x) - from.x;
        if (count <= 0 || to.y < 0 || to.y >= size.y || to.z >= size.z) continue;
        const Index *const own = &slices[indexIn(size, from)], *const other = &slices[indexIn(size, to)];
        std::uint16_t* const sums = &exits[from.x - first.x];
        for (int x = 0; x < count; ++x)
            sums[x] = static_cast<std::uint16_t>(sums[x] - (own[x] == other[x] ? weight : 0));
    }
    return exits;
}

/// `slices` are those of `slab`, and those after it that the stencil reaches.
template <class Index>
ShapeTallies shapeTalliesOf(std::span<const Index> slices, const VoxelBox& slab, const VolumeInfo& grid,
                            const CroftonStencil& stencil, std::size_t background) {
    const glm::ivec3 size(slab.size.x, slab.size.y, slices.size() / slab.size.x / slab.size.y);
    const auto isObject = [=](Index index) { return index != background; };
    const auto addRow = [&](ShapeTallies& band, std::span<const Index> row, int y, int z) {
        const auto start = static_cast<int>(std::ranges::find_if(row, isObject) - row.begin());
        if (start == size.x) return;
        const auto stop = static_cast<int>(row.rend() - std::find_if(row.rbegin(), row.rend(), isObject));
        const std::vector<std::uint16_t> exits =
            exitWeightsAlong(slices, size, {start, y, z - slab.origin.z}, stop, stencil);
        forEachRun(row.subspan(start, stop - start), [&](Index index, int first, int end) {
            if (!isObject(index)) return;
            ShapeTally run = ShapeTally::ofRun({start + first, y, z}, end - first, grid);
            run.exitWeights = std::accumulate(exits.begin() + first, exits.begin() + end, std::uint64_t{0});
            band.of(index).include(run);
        });
    };
    return gatheredRows<ShapeTallies>(slices.first(voxelsIn(slab)), slab, addRow);
}

double areaOfBall(double diameter) {
    return std::numbers::pi * diameter * diameter;
}

void describeShape(const ShapeTally& sums, const VolumeInfo& grid, double areaPerWeight, ObjectShape& shape) {
    const glm::dmat3 axes(grid.worldFromVoxel);
    const glm::dvec3 mean = sums.offsets / sums.voxels, squares = sums.squares, products = sums.products;
    const glm::dmat3 moments(squares.x, products.x, products.z, products.x, squares.y, products.y, products.z,
                             products.y, squares.z);
    const PrincipalAxes principal =
        principalAxesOf(axes * (moments / sums.voxels - glm::outerProduct(mean, mean)) * glm::transpose(axes));
    const glm::dvec3 halfVoxel = (glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2])) / 2.0;

    shape.touchesEdge = sums.touchesEdge;
    shape.voxels = sums.voxels;
    shape.volume = sums.voxels * std::abs(glm::determinant(axes));
    // Lines miss the rim of an object of a few voxels, but nothing has less area than a ball.
    const double boundary = static_cast<double>(sums.exitWeights) * areaPerWeight;
    shape.area = std::max(boundary, areaOfBall(shape.diameter()));
    if (grid.size.z == 1) {
        shape.area = sums.voxels * glm::length(glm::cross(axes[0], axes[1]));
        shape.perimeter = std::max(boundary, std::sqrt(4 * std::numbers::pi * shape.area));
    }
    shape.centroid = grid.worldFromVoxel * glm::dvec4(glm::dvec3(sums.origin) + mean, 1);
    // A semi-axis a has a variance of a² / 5, or in an ellipse of a² / 4.
    shape.axes = glm::sqrt((shape.isPlanar() ? 16.0 : 20.0) * principal.variances);
    shape.direction = principal.major;
    shape.low = sums.low - halfVoxel;
    shape.high = sums.high + halfVoxel;
    shape.innerVoxel = sums.middleOfLongestRun;
}

} // namespace

double ObjectShape::diameter() const {
    return isPlanar() ? std::sqrt(4 * area / std::numbers::pi) : std::cbrt(6 * volume / std::numbers::pi);
}

double ObjectShape::sphericity() const {
    return isPlanar() ? NAN : areaOfBall(diameter()) / area;
}

double ObjectShape::circularity() const {
    return 4 * std::numbers::pi * area / (perimeter * perimeter);
}

std::vector<ObjectShape> shapesOfLabels(const VolumeField& indices, std::size_t labelCount, std::size_t background,
                                        const Progress& progress) {
    const VolumeInfo& grid = indices.volume.info;
    const CroftonStencil stencil =
        (grid.size.z == 1 ? planarCroftonStencilOf : croftonStencilOf)(glm::dmat3(grid.worldFromVoxel));
    int reach = 0;
    for (const CroftonStencil::Step& step : stencil.steps) reach = std::max(reach, step.offset.z);

    std::vector<ShapeTally> tallies(labelCount);
    for (const VoxelBox& slab : slabsOf(grid, indices.field)) {
        VoxelBox reached = slab;
        reached.size.z = std::min(slab.size.z + reach, grid.size.z - slab.origin.z);
        withIndices(indices.volume.source->read(reached),
                    [&](auto slices) { shapeTalliesOf(slices, slab, grid, stencil, background).addTo(tallies); });
        report(progress, static_cast<double>(slab.origin.z + slab.size.z) / grid.size.z);
    }

    std::vector<ObjectShape> shapes;
    shapes.reserve(std::ranges::count_if(tallies, [](const ShapeTally& sums) { return sums.voxels > 0; }));
    for (std::uint32_t index = 0; index < labelCount; ++index)
        if (tallies[index].voxels > 0) shapes.push_back({.index = index});
    const std::size_t batch = 4096;
    forEachInParallel(divideRoundingUp(shapes.size(), batch), [&](std::size_t part) {
        for (std::size_t at = part * batch; at < std::min((part + 1) * batch, shapes.size()); ++at)
            describeShape(tallies[shapes[at].index], grid, stencil.areaPerWeight, shapes[at]);
    });
    return shapes;
}

} // namespace voxray
