#include "compute/geometry/rasters.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/memory_source.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

struct VertexBounds {
    glm::dvec3 low{HUGE_VAL}, high{-HUGE_VAL};

    explicit VertexBounds(const Geometry& geometry) {
        for (std::size_t vertex = 0; vertex < geometry.positions.size(); ++vertex) {
            const double radius = geometry.radii.empty() ? 0 : geometry.radii[vertex];
            low = glm::min(low, glm::dvec3(geometry.positions[vertex]) - radius);
            high = glm::max(high, glm::dvec3(geometry.positions[vertex]) + radius);
        }
    }

    double longestSide() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z}); }
};

VolumeInfo gridAbout(const Geometry& geometry, const VertexBounds& bounds, double edge, int margin, ElementType type) {
    const glm::ivec3 size = glm::ivec3(glm::ceil((bounds.high - bounds.low) / edge)) + 1 + 2 * margin;
    const glm::dvec3 first = (bounds.low + bounds.high - glm::dvec3(size - 1) * edge) / 2.0;
    return {.format = geometry.format,
            .type = type,
            .size = size,
            .unit = geometry.unit,
            .worldFromVoxel = glm::scale(glm::translate(glm::dmat4(1), first), glm::dvec3(edge)),
            .hasOrientation = geometry.hasOrientation,
            .warnings = geometry.warnings};
}

glm::dvec3 voxelOfVertex(const VolumeInfo& grid, glm::vec3 position) {
    return (glm::dvec3(position) - glm::dvec3(grid.worldFromVoxel[3])) / grid.worldFromVoxel[0][0];
}

} // namespace

Volume footprintOf(const Geometry& geometry) {
    const VertexBounds bounds(geometry);
    // Balls and atoms are wider than their centres, and a lone one has no size to go by.
    const double cells = 88, leastSide = bounds.longestSide() == 0 ? 800 : geometry.atoms.empty() ? 0 : 40;
    const VolumeInfo grid =
        gridAbout(geometry, bounds, std::max(bounds.longestSide(), leastSide) / cells, 4, ElementType::UInt8);
    Array voxels(grid.type, {grid.voxelCount()});
    {
        const HostEdit<std::uint8_t> marks = voxels.edit<std::uint8_t>();
        const auto mark = [&](glm::dvec3 voxel) {
            marks[indexIn(grid.size, glm::clamp(voxel + 0.5, glm::dvec3(0), glm::dvec3(grid.size - 1)))] = 1;
        };
        for (const glm::vec3 position : geometry.positions) mark(voxelOfVertex(grid, position));
        if (!geometry.atoms.empty() || geometry.balls.size() < 1000)
            for (std::size_t vertex = 0;
                 vertex < (geometry.atoms.empty() ? geometry.balls.size() : geometry.atoms.size()); ++vertex) {
                const std::size_t centre = geometry.atoms.empty() ? geometry.balls[vertex] : vertex;
                const double reach = 3 + (geometry.radii.empty() ? 0 : geometry.radii[centre]) / grid.shortestEdge();
                for (int side = 0; side < 6; ++side)
                    mark(voxelOfVertex(grid, geometry.positions[centre]) +
                         glm::dmat3(side < 3 ? reach : -reach)[side % 3]);
            }
    }
    return volumeInMemory(grid, std::move(voxels));
}

Volume densityOf(const Geometry& model, double edge) {
    const VertexBounds bounds(model);
    const double mostAcross = 250, sigmaInVoxels = 0.9;
    const int reach = 2;
    const VolumeInfo grid = gridAbout(model, bounds, std::max(edge, bounds.longestSide() / mostAcross), 2 * reach + 1,
                                      ElementType::Float32);
    Array voxels(grid.type, {grid.voxelCount()});
    {
        const HostEdit<float> density = voxels.edit<float>();
        const glm::ivec3 cube(2 * reach + 1);
        for (std::size_t atom = 0; atom < model.atoms.size(); ++atom) {
            const glm::dvec3 centre = voxelOfVertex(grid, model.positions[atom]);
            const double electrons = model.atoms[atom].element > 0 ? model.atoms[atom].element : 6;
            for (std::size_t index = 0; index < voxelsIn({.size = cube}); ++index) {
                const glm::ivec3 voxel = glm::ivec3(centre + 0.5) - reach + cellIn(cube, index);
                const glm::dvec3 away = (glm::dvec3(voxel) - centre) / sigmaInVoxels;
                density[indexIn(grid.size, voxel)] +=
                    static_cast<float>(electrons * std::exp(-glm::dot(away, away) / 2));
            }
        }
    }
    return volumeInMemory(grid, std::move(voxels));
}

} // namespace voxray
