#pragma once

#include "compute/ct/working_grid.hpp"

#include <map>

namespace cl {
class Image2DArray;
}

namespace voxray {

/// How views lie in an array: column by column, within a border of zeros.
struct ViewLayout {
    /// The detector's first pixel is at 1, 1.
    static ViewLayout around(glm::ivec2 detector);

    kernel::Planes planes() const { return {size.x, size.y, size.y, 1, size.x * size.y, static_cast<float>(firstRow)}; }
    std::size_t count() const { return static_cast<std::size_t>(size.x) * size.y; }

    glm::ivec2 detector{1};
    glm::ivec2 size{1};
    int firstRow = 0; ///< if they hold only a band of the rows that their matrices count
};

/// Some views, ready for the kernels.
struct ViewSet {
    static constexpr std::size_t most = 1024; ///< as fit the 64 kB of constant memory that OpenCL promises

    int count = 0;
    Array maps;
    Array rays;
    std::array<bool, 3> crosses{}; ///< whether any ray may be nearest to that axis of the grid
};

/// The first of the device's tracers, or the wanted one, that can sample planes of that size.
Tracer tracerForPlanes(const Device& device, glm::ivec3 size, std::optional<Tracer> wanted);

/// Projection and backprojection, for any matrices. Both queue their work, and leave the data on the device.
///
/// They are no exact adjoints: one is driven by rays and the other by voxels, since each then only gathers.
class Projector {
public:
    /// The matrices lead to the layout's pixels, and to a depth of about 1 within the grid. That must outlive it.
    Projector(const WorkingGrid& grid, const ViewLayout& layout, std::span<const ProjectionMatrix> pixelFromWorld);

    /// Of those places among the matrices.
    ViewSet viewsAt(std::span<const int> places) const;

    /// The line integrals through a slab that has a border. Leaves the views' border as it is.
    void project(const WorkingSlab& slab, const Array& voxels, const ViewSet& views, Array& integrals, bool adds);

    /// The sum of the views' values over the square of the depth.
    void backproject(const Array& values, const ViewSet& views, const WorkingSlab& slab, Array& voxels, bool adds);

    /// Adds that share of the mean of the views that see a voxel, and keeps it at `least` or above.
    void relax(const Array& values, const ViewSet& views, const WorkingSlab& slab, Array& voxels, double share,
               double least);

    /// Of the support, and as far beyond as interpolation reaches.
    kernel::FieldOfView reach() const;

private:
    struct Update {
        bool adds = true;
        std::optional<float> relaxation;
        float least = 0;
    };

    void launchBackprojection(const Array& values, const ViewSet& views, const WorkingSlab& slab, Array& voxels,
                              const Update& update);
    /// The array itself, or an image of it that lasts until the next call.
    KernelArgument samplesOf(const Array& array, const kernel::Planes& planes, int count);
    std::vector<std::string> definesFor(bool isUpright) const;

    const WorkingGrid& grid_;
    ViewLayout layout_;
    std::vector<ProjectionMatrix> pixelFromWorld_;
    bool isUpright_ = true;
    /// By their width and height, with their number of layers.
    std::map<std::pair<int, int>, std::pair<std::shared_ptr<const cl::Image2DArray>, int>> images_;
};

} // namespace voxray
