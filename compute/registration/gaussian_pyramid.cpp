#include "compute/registration/gaussian_pyramid.hpp"

#include "compute/algebra/fusion.hpp"
#include "compute/filters/gaussian.hpp"
#include "compute/filters/resample.hpp"
#include "compute/volume/boxes.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

constexpr std::size_t mostRegisteredVoxels = 40'000'000;

/// How many voxels along each axis make one of up to that edge. An axis keeps a few.
glm::ivec3 shrinkingOf(const VolumeInfo& grid, double edge) {
    return glm::clamp(glm::floor(1.05 * edge / grid.spacing()), glm::dvec3(1), glm::dvec3(glm::max(grid.size / 6, 1)));
}

VolumeInfo shrunkBy(VolumeInfo grid, glm::ivec3 factors) {
    const glm::ivec3 size = grid.size / factors;
    const glm::dvec3 first = glm::dvec3(grid.size - 1 - (size - 1) * factors) / 2.0;
    grid.worldFromVoxel = glm::scale(glm::translate(grid.worldFromVoxel, first), glm::dvec3(factors));
    grid.size = size;
    return grid;
}

} // namespace

double finestEdgeFor(const VolumeInfo& grid) {
    double shortest = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis)
        if (grid.size[axis] > 1) shortest = std::min(shortest, grid.spacing()[axis]);
    double edge = shortest;
    while (voxelsIn({.size = grid.size / shrinkingOf(grid, edge)}) > mostRegisteredVoxels) edge += shortest;
    return edge;
}

std::vector<DeviceVolume> gaussianPyramidOf(Workspace& workspace, const VolumeField& field, double finestEdge,
                                            int levels) {
    Volume volume = field.volume;
    if (volume.info.voxelCount() > mostRegisteredVoxels)
        volume = resampled(volume, volume.info.size / shrinkingOf(volume.info, finestEdge), Interpolation::Linear);
    const auto stored = std::make_shared<const DeviceVolume>(workspace.take(volume, field.field));
    const Term value = isComplex(stored->info.type)
                           ? Term(Operation::Hypot, {Term::rescaled(stored), Term::rescaled(stored, 1)})
                           : Term::rescaled(stored);
    DeviceVolume image = store(workspace, holding(stored->info, ElementType::Float32), {value});

    std::vector<DeviceVolume> pyramid;
    const double blurInEdges = 0.6;
    for (double edge = finestEdge, blur = 0; std::ssize(pyramid) < levels; blur = blurInEdges * edge, edge *= 2) {
        // A short axis is not blurred into one value.
        const glm::dvec3 most = glm::dvec3(image.info.size - 1) * image.info.spacing() / 8.0;
        image = gaussian(workspace, image, glm::min(most, std::sqrt(std::pow(blurInEdges * edge, 2) - blur * blur)));
        if (const glm::ivec3 factors = shrinkingOf(image.info, edge); factors != glm::ivec3(1))
            image = resampledOnto(workspace, image, shrunkBy(image.info, factors), Interpolation::Linear);
        pyramid.push_back(image);
    }
    return pyramid;
}

} // namespace voxray
