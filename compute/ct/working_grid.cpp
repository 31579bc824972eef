#include "compute/ct/working_grid.hpp"

#include "compute/device/opencl.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/resident_source.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

glm::ivec3 permuted(glm::ivec3 triple, glm::ivec3 axes) {
    return {triple[axes.x], triple[axes.y], triple[axes.z]};
}

/// Nothing unless it leads from voxels to voxels.
std::optional<glm::dmat4> wholeNumbersOf(const glm::dmat4& map) {
    const glm::dmat4 whole(glm::round(map[0]), glm::round(map[1]), glm::round(map[2]), glm::round(map[3]));
    for (int column = 0; column < 4; ++column)
        if (glm::distance(whole[column], map[column]) > (column < 3 ? 1e-9 : 1e-5)) return std::nullopt;
    return whole;
}

/// Whether any voxel of the box lies within one voxel of the slab's own.
bool reaches(const VoxelBox& box, const glm::dmat4& slabFromVoxel, const WorkingSlab& slab) {
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (const glm::dvec4& corner : cornerVoxelsOf(box)) {
        const glm::dvec3 place = slabFromVoxel * corner;
        low = glm::min(low, place), high = glm::max(high, place);
    }
    return glm::all(glm::greaterThan(high, glm::dvec3(slab.box.origin - 1))) &&
           glm::all(glm::lessThan(low, glm::dvec3(slab.box.origin + slab.box.size)));
}

} // namespace

kernel::Map mapOf(const glm::dmat4x3& matrix) {
    kernel::Map map{};
    for (int index = 0; index < 12; ++index) map.at[index] = static_cast<float>(matrix[index % 4][index / 4]);
    return map;
}

std::array<glm::dvec4, 8> cornerVoxelsOf(const VoxelBox& box) {
    std::array<glm::dvec4, 8> corners{};
    for (int corner = 0; corner < 8; ++corner)
        corners[corner] = {box.origin + (box.size - 1) * (glm::ivec3(corner, corner >> 1, corner >> 2) & 1), 1};
    return corners;
}

kernel::Layout denseLayoutOf(const VoxelBox& box) {
    return {{box.origin.x, box.origin.y, box.origin.z},
            {box.size.x, box.size.y, box.size.z},
            {1, box.size.x, box.size.x * box.size.y}};
}

kernel::FieldOfView Cylinder::on(const glm::dmat4& worldFromVoxel) const {
    const glm::vec2 ends(heights.low, heights.high), slopes(narrowing);
    return {mapOf(glm::dmat4x3(frameFromWorld * worldFromVoxel)),
            static_cast<float>(radius),
            ends.x,
            ends.y,
            slopes.x,
            slopes.y};
}

Cylinder fieldOfViewOf(const Orbit& orbit) {
    return {glm::inverse(orbit.worldFromOrbit()), orbit.fieldRadius, orbit.heights, orbit.narrowing};
}

glm::ivec3 workingAxesOf(const VolumeInfo& grid, glm::dvec3 axis) {
    const glm::dvec3 along = glm::abs(axis * glm::dmat3(grid.worldFromVoxel)) / grid.spacing();
    const int nearest = std::ranges::max(std::array{2, 1, 0}, {}, [&](int own) { return along[own]; });
    return {nearest == 0 ? 1 : 0, nearest == 2 ? 1 : 2, nearest};
}

WorkingGrid::WorkingGrid(const Device& user, Tracer chosen, const VolumeInfo& grid, const VoxelBox& part,
                         glm::dvec3 axis, const Cylinder& within)
    : device(user), tracer(chosen), worldFromVoxel(grid.worldFromVoxel), support(within) {
    const glm::ivec3 axes = workingAxesOf(grid, axis);
    for (int own = 0; own < 3; ++own) worldFromVoxel[own] = grid.worldFromVoxel[axes[own]];
    box = {permuted(part.origin, axes), permuted(part.size, axes)};
    const glm::vec<2, std::size_t> plane(box.size);
    columns = Array(ElementType::Int32, {2, plane.x, plane.y});
    device.launch({"ct/layouts.cl", "findColumns"}, {{plane.x, plane.y, 1}, {32, 4, 1}},
                  {denseLayoutOf(box), support.on(worldFromVoxel), overwrites(columns)});
}

WorkingSlab::WorkingSlab(const WorkingGrid& grid, const VoxelBox& own, Border border) : box(own) {
    // It is two wide at the far ends, so that a sample that is clamped to it has a next neighbour.
    const int before = border == Border::Zeros ? 1 : 0;
    const glm::ivec3 order = grid.slowestAxis() == 1 ? glm::ivec3(2, 0, 1) : glm::ivec3(0, 1, 2);
    glm::ivec3 size = box.size + 3 * before;
    size[order.x] = divideRoundingUp<int>(size[order.x], kernel::rowAlignment) * kernel::rowAlignment;
    for (int axis = 0; axis < 3; ++axis) {
        shape.layout.origin[axis] = box.origin[axis] - before;
        shape.layout.size[axis] = size[axis];
        shape.first[axis] = before;
        shape.end[axis] = before + box.size[axis];
    }
    shape.layout.stride[order.x] = 1;
    shape.layout.stride[order.y] = size[order.x];
    shape.layout.stride[order.z] = size[order.x] * size[order.y];
    const glm::ivec3 inTable = box.origin - before - grid.box.origin;
    shape.columnStride = grid.box.size.x;
    shape.firstColumn = inTable.y * shape.columnStride + inTable.x;
}

std::size_t WorkingSlab::count() const {
    return voxelsIn({.size = {shape.layout.size[0], shape.layout.size[1], shape.layout.size[2]}});
}

void transfer(const Device& device, const Array& input, const PlacedVoxels& from, Array& output, const PlacedVoxels& to,
              const Transfer& how) {
    const glm::dmat4 inputFromOutput = glm::inverse(from.worldFromVoxel) * to.worldFromVoxel;
    const std::optional<glm::dmat4> whole = wholeNumbersOf(inputFromOutput);
    const glm::vec<3, std::size_t> size(to.layout.size[0], to.layout.size[1], to.layout.size[2]);
    const glm::vec4 values(how.rescale.slope, how.rescale.intercept, how.clamps ? 0 : -HUGE_VAL, 0);
    // A group is a block, so that it uses whole cache lines whichever axis is fastest.
    const WorkExtent group = device.info().sharesHostMemory() ? WorkExtent{16, 16, 16} : WorkExtent{8, 8, 4};
    device.launch({"ct/layouts.cl", "transfer"}, {{size.x, size.y, size.z}, group},
                  {to.layout, how.within.on(to.worldFromVoxel), mapOf(glm::dmat4x3(whole.value_or(inputFromOutput))),
                   whole ? 0 : 1, from.layout, input, values, how.adds ? 1 : 0,
                   how.adds ? updates(output) : overwrites(output)});
}

Volume volumeOfSlabs(const WorkingGrid& working, std::span<const WorkingSlab> slabs, std::span<const Array> voxels,
                     const VolumeInfo& grid, const VoxelBox& box, Transfer how,
                     const std::function<void(std::size_t)>& used) {
    const auto output = std::make_shared<Array>(ElementType::Float32, shapeOf(box));
    const glm::dmat4 slabFromVoxel = glm::inverse(working.worldFromVoxel) * grid.worldFromVoxel;
    for (std::size_t slab = 0; slab < slabs.size(); ++slab) {
        if (!reaches(box, slabFromVoxel, slabs[slab])) continue;
        transfer(working.device, voxels[slab], {slabs[slab].shape.layout, working.worldFromVoxel}, *output,
                 {denseLayoutOf(box), grid.worldFromVoxel}, how);
        how.adds = true;
        if (used) used(slab);
    }
    return residentVolume(working.device, cropped({grid}, box.origin, box.size).info, {output});
}

void fillWithZeros(const Device& device, Array& array) {
    device.queue().enqueueFillBuffer(array.onDevice(device, Access::Overwrite), 0.0F, 0, array.size() * sizeof(float));
}

} // namespace voxray
