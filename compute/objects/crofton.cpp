#include "compute/objects/crofton.hpp"

#include "compute/volume/boxes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace voxray {
namespace {

constexpr std::size_t directionCount = std::tuple_size_v<decltype(CroftonStencil::steps)>;

/// About as far along each of the neighbour's axes as one voxel of the coarsest of them.
glm::ivec3 evenStepTowards(glm::ivec3 neighbour, glm::dvec3 spacing) {
    const double mostVoxels = 16;
    const glm::dvec3 along = spacing * glm::abs(glm::dvec3(neighbour));
    return neighbour * glm::ivec3(glm::min(glm::round(std::max({along.x, along.y, along.z}) / spacing), mostVoxels));
}

/// The share of all directions that are nearest to each of these or its opposite, by a Fibonacci lattice.
std::array<double, directionCount> voronoiSharesOf(const std::array<glm::dvec3, directionCount>& directions) {
    const int samples = 10'000;
    std::array<double, directionCount> shares{};
    for (int sample = 0; sample < samples; ++sample) {
        const double z = (sample + 0.5) / samples, radius = std::sqrt(1 - z * z),
                     angle = 2 * std::numbers::pi * std::numbers::phi * sample;
        const glm::dvec3 point(radius * std::cos(angle), radius * std::sin(angle), z);
        const auto nearness = [&](glm::dvec3 direction) { return std::abs(glm::dot(direction, point)); };
        shares[std::ranges::max_element(directions, {}, nearness) - directions.begin()] += 1.0 / samples;
    }
    return shares;
}

void setWeights(CroftonStencil& stencil, const std::array<double, directionCount>& areas) {
    stencil.areaPerWeight = std::reduce(areas.begin(), areas.end()) / (UINT16_MAX - directionCount);
    for (std::size_t step = 0; step < directionCount; ++step)
        stencil.steps[step].weight = static_cast<std::uint16_t>(std::lround(areas[step] / stencil.areaPerWeight));
}

} // namespace

CroftonStencil croftonStencilOf(const glm::dmat3& worldFromVoxel) {
    const glm::dvec3 spacing(glm::length(worldFromVoxel[0]), glm::length(worldFromVoxel[1]),
                             glm::length(worldFromVoxel[2]));
    CroftonStencil stencil;
    std::array<glm::dvec3, directionCount> directions{};
    for (std::size_t step = 0; step < directionCount; ++step) {
        // Those of the 27 that come after the middle.
        stencil.steps[step].offset = evenStepTowards(cellIn(glm::ivec3(3), directionCount + 1 + step) - 1, spacing);
        directions[step] = glm::normalize(worldFromVoxel * glm::dvec3(stencil.steps[step].offset));
    }

    // A line stands for a voxel's volume over its step's length, and enters an object as often as it leaves.
    std::array<double, directionCount> areas = voronoiSharesOf(directions);
    for (std::size_t step = 0; step < directionCount; ++step)
        areas[step] *= 4 * std::abs(glm::determinant(worldFromVoxel)) /
                       glm::length(worldFromVoxel * glm::dvec3(stencil.steps[step].offset));
    setWeights(stencil, areas);
    return stencil;
}

CroftonStencil planarCroftonStencilOf(const glm::dmat3& worldFromVoxel) {
    const glm::dvec3 spacing(glm::length(worldFromVoxel[0]), glm::length(worldFromVoxel[1]), 1);
    const std::array<glm::ivec3, 4> neighbours{{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {-1, 1, 0}}};
    CroftonStencil stencil;
    std::array<glm::dvec3, 4> steps{};
    for (std::size_t step = 0; step < steps.size(); ++step) {
        stencil.steps[step].offset = evenStepTowards(neighbours[step], spacing);
        steps[step] = worldFromVoxel * glm::dvec3(stencil.steps[step].offset);
    }
    // Each stands for half the angles to the lines beside it.
    const auto angleTo = [&](std::size_t one, std::size_t other) {
        return std::acos(std::abs(glm::dot(glm::normalize(steps[one]), glm::normalize(steps[other % 4]))));
    };
    std::array<double, directionCount> lengths{};
    for (std::size_t step = 0; step < steps.size(); ++step)
        lengths[step] = (angleTo(step, step + 1) + angleTo(step, step + 3)) / 2 *
                        glm::length(glm::cross(worldFromVoxel[0], worldFromVoxel[1])) / glm::length(steps[step]);
    setWeights(stencil, lengths);
    return stencil;
}

} // namespace voxray
