#include "compute/filters/denoising.hpp"

#include "compute/algebra/histograms.hpp"
#include "compute/algebra/slabs.hpp"
#include "compute/algebra/totals.hpp"
#include "compute/error.hpp"
#include "compute/filters/neighbourhood.hpp"

#include <numbers>

namespace voxray {

DeviceVolume bilateral(Workspace& workspace, const DeviceVolume& volume, double sigma, double contrast) {
    const std::vector<glm::ivec3> ball = offsetsInBall(volume.info, 2 * sigma, maxBilateralVoxels);
    if (ball.empty())
        throw Error("a bilateral filter can take at most " + std::to_string(maxBilateralVoxels) +
                    " voxels; give a smaller sigma");
    if (ball.size() == 1)
        workspace.warn("the bilateral filter's sigma, which is in world units, reaches no other voxel, so it changes "
                       "nothing");
    if (ball.size() == 1 || contrast == 0) return volume;

    std::vector<std::int32_t> offsets;
    std::vector<double> weights;
    for (const glm::ivec3& offset : ball) {
        offsets.insert(offsets.end(), {offset.x, offset.y, offset.z, 0});
        const double distance = glm::length(glm::dmat3(volume.info.worldFromVoxel) * glm::dvec3(offset));
        weights.push_back(std::exp(-0.5 * std::pow(distance / sigma, 2)));
    }
    const glm::ivec3 reach = reachOfBall(volume.info, 2 * sigma);
    const auto apply = [=](Workspace& own, const DeviceVolume& part, glm::ivec3 /*origin*/) {
        const Array places = Array::copyOf(std::span(offsets), {offsets.size()}), nearness = own.table(weights);
        const auto count = static_cast<int>(weights.size());
        const std::array scale{1 / (std::numbers::sqrt2 * contrast)};
        return own.volumeOf(part.info, [&](FieldIndex field, Array& output) {
            own.launchRows(own.kernel("denoising.cl", "bilateral", {}, own.rowLanes()), part.info.size, own.rowLanes(),
                           60.0 * count,
                           {*part.field(field), overwrites(output), places, nearness, count,
                            Numbers(own.precision(), glm::dmat4(1), scale)});
        });
    };
    return filtered(workspace, volume, {reach, apply});
}

double noiseLevelOf(Workspace& workspace, const DeviceVolume& volume) {
    const glm::ivec3 size = volume.info.size;
    glm::ivec3 step(0);
    step[size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2] = 1;
    const std::array least{rangeOf(workspace, volume.info, Term::stored(volume)).low};
    const auto apply = [=](Workspace& own, const DeviceVolume& part, glm::ivec3 /*origin*/) {
        return own.volumeOf(part.info, [&](FieldIndex field, Array& output) {
            own.launchRows(own.kernel("denoising.cl", "differenceAcross", {}, own.rowLanes()), part.info.size,
                           own.rowLanes(), 50,
                           {*part.field(field), overwrites(output), glm::ivec4(step, 0),
                            Numbers(own.precision(), glm::dmat4(1), least)});
        });
    };
    const double median = percentileOf(workspace, filtered(workspace, volume, {step, apply}), 50);
    const double quartileOfNormal = 0.6744897501960817;
    return std::isfinite(median) ? median / (quartileOfNormal * std::numbers::sqrt2) : 0;
}

} // namespace voxray
