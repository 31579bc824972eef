#include "compute/registration/image_samples.hpp"

#include "compute/volume/boxes.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <random>

namespace voxray {
namespace {

/// One in each cell of a lattice over the box, in voxels. They come in the voxels' order, which a cache likes.
std::vector<glm::dvec3> stratifiedVoxelsIn(const VolumeInfo& grid, glm::dvec3 low, glm::dvec3 high,
                                           const RegionTest& region, double count) {
    const glm::dvec3 sides = (high - low) * grid.spacing();
    double content = 1;
    for (int axis = 0; axis < 3; ++axis) content *= sides[axis] > 0 ? sides[axis] : 1;
    const double edge = std::pow(content / count, 1.0 / std::max(dimensionsOf(grid), 1));
    const glm::ivec3 cells = glm::clamp(glm::round(sides / edge), 1.0, std::sqrt(count) * 4);
    std::minstd_rand random(1);
    const auto fraction = [&] { return static_cast<double>(random()) / std::minstd_rand::modulus; };
    std::vector<glm::dvec3> voxels;
    for (glm::ivec3 cell(0); cell.z < cells.z; ++cell.z)
        for (cell.y = 0; cell.y < cells.y; ++cell.y)
            for (cell.x = 0; cell.x < cells.x; ++cell.x) {
                const glm::dvec3 within{fraction(), fraction(), fraction()};
                const glm::dvec3 voxel = glm::mix(low, high, (glm::dvec3(cell) + within) / glm::dvec3(cells));
                if (!region || region(grid.worldFromVoxel * glm::dvec4(voxel, 1))) voxels.push_back(voxel);
            }
    return voxels;
}

float quantileAmong(std::vector<float>& values, double share) {
    const auto at = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, at);
    return *at;
}

} // namespace

int dimensionsOf(const VolumeInfo& grid) {
    return (grid.size.x > 1 ? 1 : 0) + (grid.size.y > 1 ? 1 : 0) + (grid.size.z > 1 ? 1 : 0);
}

double SampleCloud::distanceBetween(const glm::dmat4& one, const glm::dmat4& other) const {
    const glm::dmat4 difference = one - other;
    const glm::dmat3 linear(difference), spread = linear * covariance * glm::transpose(linear);
    return std::hypot(glm::length(difference * glm::dvec4(centre, 1)),
                      std::sqrt(std::max(spread[0][0] + spread[1][1] + spread[2][2], 0.0)));
}

SampleCloud samplesIn(const VolumeInfo& grid, const RegionTest& region, std::size_t count) {
    const glm::dvec3 last = grid.size - 1;
    glm::dvec3 low(0), high = last;
    const auto contentOf = [&](glm::dvec3 sides) {
        const glm::dvec3 lengths =
            glm::mix(sides * grid.spacing(), glm::dvec3(1), glm::equal(grid.size, glm::ivec3(1)));
        return lengths.x * lengths.y * lengths.z;
    };
    SampleCloud cloud{.size = contentOf(last)};
    auto tried = static_cast<double>(count);
    if (region) {
        // A pilot finds the region's bounds, and how much of those it fills.
        const double pilotCount = 1 << 17;
        const std::vector<glm::dvec3> pilot = stratifiedVoxelsIn(grid, low, high, region, pilotCount);
        if (pilot.empty()) return {};
        const glm::dvec3 margin = std::pow(cloud.size / pilotCount, 1.0 / dimensionsOf(grid)) / grid.spacing();
        std::swap(low, high);
        for (const glm::dvec3 voxel : pilot) low = glm::min(low, voxel), high = glm::max(high, voxel);
        low = glm::max(low - margin, 0.0), high = glm::min(high + margin, last);
        cloud.size *= static_cast<double>(pilot.size()) / pilotCount;
        tried *= std::clamp(contentOf(high - low) / cloud.size, 1.0, 50.0);
    }
    std::vector<glm::dvec3> points = stratifiedVoxelsIn(grid, low, high, region, tried);
    const double share = 1 / static_cast<double>(points.size());
    for (glm::dvec3& point : points) {
        point = grid.worldFromVoxel * glm::dvec4(point, 1);
        cloud.centre += share * point;
    }
    cloud.places.reserve(points.size());
    for (const glm::dvec3 point : points) {
        cloud.places.emplace_back(point - cloud.centre, 0);
        cloud.covariance += share * glm::outerProduct(point - cloud.centre, point - cloud.centre);
    }
    return cloud;
}

std::array<float, 12> kernelPoseOf(const VolumeInfo& image, const glm::dmat4& imageFromSamples, glm::dvec3 centre) {
    const glm::dmat4 map = glm::translate(glm::inverse(image.worldFromVoxel) * imageFromSamples, centre);
    std::array<float, 12> rows{};
    for (int entry = 0; entry < 12; ++entry) rows[entry] = static_cast<float>(map[entry % 4][entry / 4]);
    return rows;
}

ImageSamples::ImageSamples(Workspace& workspace, const DeviceVolume& image, const SampleCloud& cloud)
    : samples_(Array::copyOf(std::span(&cloud.places.front().x, 4 * cloud.places.size()), {4, cloud.places.size()})),
      centre_(cloud.centre), centreOfEdges_(cloud.centre) {
    const std::array<float, 12> rows = kernelPoseOf(image.info, glm::dmat4(1), centre_);
    const Array pose = Array::copyOf(std::span<const float>(rows), {rows.size()});
    Array steepness(ElementType::Float32, {cloud.places.size()});
    workspace.device().launch(workspace.kernel("mutual_information.cl", "takeSamples"),
                              {{cloud.places.size(), 1, 1}, {64, 1, 1}},
                              {updates(samples_), count(), *image.fields.front(), glm::ivec4(image.info.size, 0), pose,
                               overwrites(steepness)});

    const std::span<const float> numbers = samples_.read<float>(), slopes = steepness.read<float>();
    std::vector<float> values, edges;
    for (std::size_t index = 0; index < slopes.size(); ++index) {
        if (!std::isfinite(numbers[4 * index + 3])) continue;
        values.push_back(numbers[4 * index + 3]);
        edges.push_back(slopes[index]);
    }
    finiteCount_ = static_cast<int>(values.size());
    if (values.empty()) return;
    range_ = {quantileAmong(values, 0.002), quantileAmong(values, 0.998)};
    if (!(range_.width() > 0)) range_ = {quantileAmong(values, 0), quantileAmong(values, 1)};

    const double noise = std::sqrt(quantileAmong(edges, 0.5));
    glm::dvec4 moments(0);
    for (std::size_t index = 0; index < slopes.size(); ++index)
        if (const double weight = std::sqrt(slopes[index]) - noise; weight > 0 && std::isfinite(weight))
            moments += weight * glm::dvec4(glm::dvec3(cloud.places[index]), 1);
    if (moments.w > 0) centreOfEdges_ += glm::dvec3(moments) / moments.w;
}

} // namespace voxray
