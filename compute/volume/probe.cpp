#include "compute/volume/probe.hpp"

#include "compute/volume/boxes.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

namespace voxray {
namespace {

VoxelBox boxAround(std::span<const glm::ivec3> voxels, FieldIndex field) {
    glm::ivec3 low = voxels.front(), high = low;
    for (const glm::ivec3& voxel : voxels) {
        low = glm::min(low, voxel);
        high = glm::max(high, voxel);
    }
    return {low, high - low + 1, field};
}

} // namespace

std::vector<double> valuesOfVoxels(const VolumeField& field, std::span<const glm::ivec3> voxels,
                                   const Progress& progress) {
    std::vector<double> values;
    values.reserve(voxels.size());
    for (std::size_t tried = voxels.size(); values.size() < voxels.size();) {
        const std::span<const glm::ivec3> run =
            voxels.subspan(values.size(), std::min(tried, voxels.size() - values.size()));
        const VoxelBox box = boxAround(run, field.field);
        if (voxelsIn(box) > std::clamp<std::size_t>(8 * run.size(), 1 << 12, 1 << 23)) {
            tried = run.size() / 2;
            continue;
        }
        const Array stored = field.volume.source->read(box);
        withElementType(stored.type(), [&]<class T>(T) {
            const std::span<const T> elements = stored.read<T>();
            for (const glm::ivec3& voxel : run)
                values.push_back(field.volume.info.rescale.valueOf(elements[indexIn(box.size, voxel - box.origin)]));
        });
        tried = 2 * run.size();
        report(progress, static_cast<double>(values.size()) / static_cast<double>(voxels.size()));
    }
    return values;
}

std::vector<double> interpolatedValues(const VolumeField& field, std::span<const glm::dvec3> places,
                                       const Progress& progress) {
    // A place that misses a voxel's centre only by rounding takes nothing from the neighbour, which may be a gap.
    const double rounding = 1e-6;
    const glm::dvec3 last = field.volume.info.size - 1;
    std::vector<double> values(places.size(), NAN);
    std::vector<glm::ivec3> corners;
    std::vector<std::pair<std::size_t, double>> shares;
    for (std::size_t index = 0; index < places.size(); ++index) {
        glm::dvec3 place = glm::clamp(places[index], glm::dvec3(0), last);
        if (!glm::all(glm::lessThanEqual(glm::abs(place - places[index]), glm::dvec3(0.5 + rounding)))) continue;
        place = glm::mix(place, glm::round(place),
                         glm::lessThan(glm::abs(place - glm::round(place)), glm::dvec3(rounding)));
        values[index] = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec3 voxel = glm::floor(place) + glm::dvec3(cellIn(glm::ivec3(2), corner));
            const glm::dvec3 weights = 1.0 - glm::abs(voxel - place);
            if (const double weight = weights.x * weights.y * weights.z; weight > 0) {
                corners.emplace_back(voxel);
                shares.emplace_back(index, weight);
            }
        }
    }
    const std::vector<double> read = valuesOfVoxels(field, corners, progress);
    for (std::size_t corner = 0; corner < read.size(); ++corner)
        values[shares[corner].first] += std::isfinite(read[corner]) ? shares[corner].second * read[corner] : NAN;
    return values;
}

} // namespace voxray
