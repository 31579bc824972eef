#include "app/project/measures/values.hpp"

#include "app/project/captions.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/probe.hpp"

namespace voxray {
namespace {

constexpr std::size_t maxRegionVoxels = 50'000'000;

/// A plane halfway between two slices is in the same one throughout, however its points were rounded.
double nearestIndexTo(double place) {
    return std::floor(place + 0.5 + 1e-6);
}

std::vector<glm::ivec3> voxelsOfRegion(const Measure& region, const glm::dmat4& worldFromVoxel, glm::ivec3 size) {
    const FlatRegion flat(region);
    if (flat.isDegenerate()) return {};
    const glm::dmat4 voxelFromWorld = glm::inverse(worldFromVoxel);
    const glm::dvec3 normal = flat.normal() * glm::dmat3(worldFromVoxel),
                     origin = voxelFromWorld * glm::dvec4(flat.origin(), 1);
    const int depth = std::ranges::max(std::array{2, 1, 0}, {}, [&](int axis) { return std::abs(normal[axis]); }),
              across = depth == 0 ? 1 : 0, down = depth == 2 ? 1 : 2;
    const auto stepAlong = [&](int axis) {
        glm::dvec3 step(0);
        step[axis] = 1;
        step[depth] = -normal[axis] / normal[depth];
        return step;
    };
    const glm::dvec3 step = stepAlong(across);
    std::vector<glm::ivec3> voxels;
    for (int row = 0; row < size[down]; ++row) {
        const glm::dvec3 start = origin + stepAlong(down) * (row - origin[down]) - step * origin[across];
        for (const glm::dvec2& span :
             flat.spansAlong(worldFromVoxel * glm::dvec4(start, 1), glm::dmat3(worldFromVoxel) * step)) {
            const auto first = static_cast<int>(std::clamp<double>(std::ceil(span.x), 0, size[across])),
                       last = static_cast<int>(std::clamp<double>(std::floor(span.y), -1, size[across] - 1));
            for (int column = first; column <= last; ++column) {
                const double slice = nearestIndexTo(start[depth] + step[depth] * column);
                if (!(slice >= 0 && slice < size[depth])) continue;
                glm::ivec3& voxel = voxels.emplace_back(static_cast<int>(slice));
                voxel[across] = column;
                voxel[down] = row;
            }
        }
        if (voxels.size() > maxRegionVoxels)
            throw Error(
                "a region can hold at most 50 million voxels; make it smaller, or take the crop box's statistics");
    }
    // A file of slices then unpacks each once.
    if (depth == 2) std::ranges::stable_sort(voxels, {}, [](glm::ivec3 voxel) { return voxel.z; });
    return voxels;
}

} // namespace

const VolumeInfo& MeasuredChannel::info() const {
    return source->volume.info;
}

VolumeField MeasuredChannel::at(int timepoint) const {
    return {source->volume, {channel, std::min(timepoint, info().timepoints - 1)}};
}

std::vector<MeasuredChannel> measuredChannelsOf(const Project& project) {
    std::vector<MeasuredChannel> channels;
    for (const Layer& layer : project.layers) {
        if (!layer.isVisible || !layer.kind().holdsAmounts || !layer.source) continue;
        const auto add = [&](int channel, const QString& remark, std::optional<glm::dvec3> colour) {
            channels.push_back({QString::fromStdString(layer.name) + remark, captionOf(project, layer) + remark, colour,
                                layer.source, channel, layer.placed().worldFromVoxel});
        };
        const glm::dvec3 tint = layer.appearance.tint;
        if (layer.kind().showsOneChannel)
            add(layer.channel, isComplex(layer.source->volume.info.type) ? ", magnitude" : "",
                tint != glm::dvec3(tint.r) ? std::optional(tint) : std::nullopt);
        else
            for (int channel = 0; channel < 3; ++channel)
                add(channel, std::array{", red", ", green", ", blue"}[channel], glm::dmat3(1)[channel]);
    }
    return channels;
}

bool hasValues(const Measure& measure) {
    return isRegion(measure.kind) || measure.kind == MeasureKind::Point;
}

std::vector<glm::ivec3> voxelsOf(const Measure& measure, const MeasuredChannel& channel) {
    const glm::ivec3 size = channel.info().size;
    if (isRegion(measure.kind)) return voxelsOfRegion(measure, channel.worldFromVoxel, size);
    glm::dvec3 voxel = glm::inverse(channel.worldFromVoxel) * glm::dvec4(measure[0], 1);
    for (int axis = 0; axis < 3; ++axis) {
        voxel[axis] = nearestIndexTo(voxel[axis]);
        if (!(voxel[axis] >= 0 && voxel[axis] < size[axis])) return {};
    }
    return {glm::ivec3(voxel)};
}

MeasuredValues measuredValuesOf(const Measure& measure, std::span<const MeasuredChannel> channels, int timepoint,
                                const Progress& progress) {
    MeasuredValues values;
    for (const MeasuredChannel& channel : channels)
        values.push_back(statisticsOfValues(valuesOfVoxels(channel.at(timepoint), voxelsOf(measure, channel),
                                                           partOf(progress, values.size(), channels.size()))));
    return values;
}

} // namespace voxray
