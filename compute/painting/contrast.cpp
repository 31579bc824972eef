#include "compute/painting/contrast.hpp"

#include "compute/error.hpp"

namespace voxray {
namespace {

constexpr int rayLength = 64;

double quantileAmong(std::vector<double> numbers, double fraction) {
    std::erase_if(numbers, [](double number) { return !std::isfinite(number); });
    if (numbers.empty()) return 0;
    const auto place = numbers.begin() + static_cast<std::ptrdiff_t>(fraction * static_cast<double>(numbers.size()));
    std::ranges::nth_element(numbers, place);
    return *place;
}

/// From the median difference of neighbours, which edges hardly move.
double noiseAround(const std::vector<double>& values, const VoxelBox& box, glm::ivec3 centre) {
    std::vector<double> differences;
    forEachVoxel({centre - 3, glm::ivec3(7)}, box, [&](glm::ivec3 voxel, std::size_t offset) {
        if (voxel.x > box.origin.x) differences.push_back(std::abs(values[offset] - values[offset - 1]));
    });
    const double medianForUnitNoise = 0.954;
    return quantileAmong(differences, 0.5) / medianForUnitNoise;
}

/// The signed height of the first edge that stands out of the noise, or 0.
double edgeAlong(const std::vector<double>& values, const VoxelBox& box, glm::ivec3 start, glm::dvec3 step,
                 const LocalContrast& there) {
    const int widestTerrace = 3;
    double height = 0;
    for (int count = 1, sinceRise = 0; sinceRise <= widestTerrace; ++count) {
        const glm::ivec3 voxel = start + glm::ivec3(glm::round(step * static_cast<double>(count)));
        if (!boxHolds(box, voxel)) break;
        const double difference = meanAround(values, box, voxel) - there.value;
        const bool rises = height == 0 ? std::abs(difference) > 2 * there.noise + 1e-9 * std::abs(there.value)
                                       : difference / height > 1.02;
        if (rises) height = difference;
        sinceRise = rises || height == 0 ? 0 : sinceRise + 1;
    }
    return height;
}

} // namespace

LocalContrast contrastAround(const LabelCanvas& canvas, glm::ivec3 voxel) {
    const VoxelBox box = canvas.widened({voxel, glm::ivec3(1)}, glm::ivec3(rayLength));
    const std::vector<double> values = canvas.valuesIn(box);
    const double own = values[indexIn(box.size, voxel - box.origin)];
    if (!std::isfinite(own)) throw Error("the image has no value there");
    LocalContrast there{.noise = noiseAround(values, box, voxel)};
    // Neighbours that differ by more than the noise are of something else, as beside a thin vessel.
    std::vector<double> alike;
    forEachVoxel({voxel - 1, glm::ivec3(3)}, box, [&](glm::ivec3, std::size_t offset) {
        if (std::abs(values[offset] - own) <= 4 * there.noise) alike.push_back(values[offset]);
    });
    there.value = quantileAmong(alike, 0.5);

    std::vector<double> falls, rises;
    const VoxelBox directions{glm::ivec3(-2), glm::ivec3(5)};
    forEachVoxel(directions, directions, [&](glm::ivec3 direction, std::size_t) {
        if (glm::all(glm::lessThan(glm::abs(direction), glm::ivec3(2)))) return;
        const double height = edgeAlong(values, box, voxel, glm::dvec3(direction) / 2.0, there);
        if (height != 0) (height < 0 ? falls : rises).push_back(std::abs(height));
    });
    // The weaker edges decide, since a region leaks through those. A few rays alone may have met a speck.
    const auto contrastOf = [&](const std::vector<double>& side, const std::vector<double>& other) {
        return std::max(quantileAmong(5 * side.size() >= other.size() ? side : other, 0.25), 4 * there.noise);
    };
    there.below = contrastOf(falls, rises);
    there.above = contrastOf(rises, falls);
    return there;
}

} // namespace voxray
