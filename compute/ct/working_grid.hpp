#pragma once

#include "compute/ct/orbit.hpp"
#include "compute/device/tracer.hpp"
#include "kernels/ct/arguments.h"

namespace voxray {

kernel::Map mapOf(const glm::dmat4x3& matrix);

/// For a kernel that reads them from memory.
template <class T> Array floatsOfStructs(const std::vector<T>& structs) {
    const std::size_t count = structs.size() * sizeof(T) / sizeof(float);
    return Array::copyOf(std::span(reinterpret_cast<const float*>(structs.data()), count), {count});
}

/// The centres of its outermost voxels.
std::array<glm::dvec4, 8> cornerVoxelsOf(const VoxelBox& box);

/// Of a box whose first axis is fastest.
kernel::Layout denseLayoutOf(const VoxelBox& box);

/// A cylinder about a frame's z axis, with a cone at each end. As it starts, it holds everything.
struct Cylinder {
    glm::dmat4 frameFromWorld{1};
    double radius = HUGE_VAL;
    ValueRange heights{-HUGE_VAL, HUGE_VAL};
    glm::dvec2 narrowing{0}; ///< as `Orbit` has it

    kernel::FieldOfView on(const glm::dmat4& worldFromVoxel) const;
};

Cylinder fieldOfViewOf(const Orbit& orbit);

/// Voxels as the operators see them: on a lattice whose axes a, b and c are a grid's, with c nearest to the rotation
/// axis. Those outside of the support are 0, and cost nothing.
struct WorkingGrid {
    /// A box of the grid.
    WorkingGrid(const Device& user, Tracer chosen, const VolumeInfo& grid, const VoxelBox& part, glm::dvec3 axis,
                const Cylinder& within);

    /// Lanes lie along c, so for them it is the fastest axis in memory. Else a is.
    int slowestAxis() const { return lanesOf(tracer) > 1 ? 1 : 2; }

    Device device;
    Tracer tracer;
    glm::dmat4 worldFromVoxel;
    VoxelBox box;
    Cylinder support;
    Array columns; ///< see kernels/ct/maps.h
};

/// The grid's axes that become a, b and c.
glm::ivec3 workingAxesOf(const VolumeInfo& grid, glm::dvec3 axis);

/// Where a box of a working grid lies in an array. Projection needs a border of zeros.
struct WorkingSlab {
    enum class Border { None, Zeros };

    WorkingSlab(const WorkingGrid& grid, const VoxelBox& own, Border border);

    std::size_t count() const;

    VoxelBox box;
    kernel::Slab shape{};
};

/// An array of voxels in its place.
struct PlacedVoxels {
    kernel::Layout layout;
    glm::dmat4 worldFromVoxel;
};

/// What a transfer does besides.
struct Transfer {
    Cylinder within;     ///< the rest is 0
    Rescale rescale;     ///< of each finite value; the others become 0
    bool clamps = false; ///< to no less than 0
    bool adds = false;
};

/// From one grid and order to another, trilinearly.
void transfer(const Device& device, const Array& input, const PlacedVoxels& from, Array& output, const PlacedVoxels& to,
              const Transfer& how = {});

/// The same for a box of a grid, from the slabs of a working grid. `used` hears when a slab is done with.
Volume volumeOfSlabs(const WorkingGrid& working, std::span<const WorkingSlab> slabs, std::span<const Array> voxels,
                     const VolumeInfo& grid, const VoxelBox& box, Transfer how,
                     const std::function<void(std::size_t slab)>& used = {});

/// Queues that.
void fillWithZeros(const Device& device, Array& array);

} // namespace voxray
