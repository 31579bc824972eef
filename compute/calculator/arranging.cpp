// The functions that take volumes apart, and put them together.
#include "compute/calculator/functions.hpp"
#include "compute/error.hpp"
#include "compute/filters/resample.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/computed_source.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace voxray {
namespace {

/// Channels or timepoints.
struct FieldAxis {
    int VolumeInfo::*count;
    int FieldIndex::*index;
    const char* noun;
};

constexpr FieldAxis channelAxis{&VolumeInfo::channels, &FieldIndex::channel, "channel"};
constexpr FieldAxis timeAxis{&VolumeInfo::timepoints, &FieldIndex::timepoint, "timepoint"};

Function picking(std::string_view name, const FieldAxis& axis) {
    return {name, "a, n", 2, 2, [&axis](const Call& call) {
                const Value a = call.volume(0);
                const double number = call.amount(1);
                const int count = a.grid->info.*axis.count;
                if (count == 1 && number > 1 && &axis == &channelAxis)
                    throw Error("it has one channel; in the window, each channel is a layer with a letter of its own");
                if (number < 1 || number > count || number != std::floor(number))
                    throw Error(std::string("expected a ") + axis.noun + " from 1 to " + std::to_string(count));
                const DeviceVolume all = voxelsOrStreamOf(call.workspace(), a);
                DeviceVolume picked{&axis == &channelAxis ? infoOfChannel(all.info, static_cast<int>(number) - 1)
                                                          : all.info};
                picked.info.*axis.count = 1;
                const auto chosen = [&axis, index = static_cast<int>(number) - 1](FieldIndex field) {
                    field.*axis.index = index;
                    return field;
                };
                if (all.streamed) {
                    const auto read = [=](const VoxelBox& box) {
                        return all.streamed->read({box.origin, box.size, chosen(box.field)});
                    };
                    picked.streamed = computedVolume(picked.info, read).source;
                } else {
                    for (const FieldIndex field : fieldsOf(picked.info))
                        picked.fields.push_back(all.field(chosen(field)));
                }
                return Value::of(std::move(picked), a.grid->name);
            }};
}

/// The arguments' voxels, all stored in one way.
std::vector<DeviceVolume> storedAlike(const Call& call) {
    Workspace& workspace = call.workspace();
    const bool isAnyComplex =
        std::ranges::any_of(call.arguments, [](const Value& a) { return a.imaginary.has_value(); });
    const Storage storage =
        commonStorage(call.arguments).value_or(Storage{isAnyComplex ? workspace.complexType() : workspace.realType()});
    std::vector<DeviceVolume> volumes;
    for (std::size_t index = 0; index < call.arguments.size(); ++index)
        volumes.push_back(voxelsOf(workspace, call.volume(index), storage));
    return volumes;
}

Function joining(std::string_view name, const FieldAxis& axis) {
    return {name, "a, b, …", 1, anyNumber, [&axis](const Call& call) {
                std::vector<Value> flattened;
                for (std::size_t index = 0; index < call.arguments.size(); ++index)
                    flattened.emplace_back(call.volume(index)).grid->info.*axis.count = 1;
                const Grid grid = *commonGrid(flattened);
                const std::vector<DeviceVolume> volumes = storedAlike(call);
                std::vector<std::pair<const DeviceVolume*, int>> sources;
                for (const DeviceVolume& volume : volumes)
                    for (int index = 0; index < volume.info.*axis.count; ++index) sources.emplace_back(&volume, index);

                DeviceVolume joined{holding(grid.info, volumes.front().info.type, volumes.front().info.rescale)};
                joined.info.*axis.count = static_cast<int>(sources.size());
                joined.info.isColour = grid.info.isColour && joined.info.channels == volumes.front().info.channels;
                for (FieldIndex field : fieldsOf(joined.info)) {
                    const auto [volume, index] = sources[field.*axis.index];
                    field.*axis.index = index;
                    joined.fields.push_back(volume->field(field));
                }
                const auto isDescribed = [](const DeviceVolume& volume) {
                    return !volume.info.semantics.channels.empty();
                };
                if (&axis == &channelAxis && std::ranges::any_of(volumes, isDescribed))
                    for (const auto& [volume, index] : sources)
                        joined.info.semantics.channels.push_back(volume->info.semantics.channel(index));
                return Value::of(std::move(joined), grid.name);
            }};
}

/// Slices that know their places keep them if they are evenly spaced. Otherwise each follows the one before.
void placeStack(Workspace& workspace, std::span<const DeviceVolume> parts, VolumeInfo& info) {
    const auto originOf = [](const DeviceVolume& part) { return part.info.worldFromVoxel[3]; };
    const glm::dvec4 first = originOf(parts.front());
    if (std::ranges::all_of(parts, [&](const DeviceVolume& part) { return originOf(part) == first; })) return;
    glm::dmat4 placed = info.worldFromVoxel;
    if (parts.size() == static_cast<std::size_t>(info.size.z))
        placed[2] = (originOf(parts.back()) - first) / static_cast<double>(info.size.z - 1);
    const double thickness = std::abs(glm::determinant(placed) / glm::determinant(info.worldFromVoxel));
    bool isEven = thickness > 1e-6;
    int z = 0;
    for (const DeviceVolume& part : parts) {
        isEven =
            isEven && glm::distance(originOf(part), placed * glm::dvec4(0, 0, z, 1)) < 0.05 * glm::length(placed[2]);
        z += part.info.size.z;
    }
    if (!isEven) return workspace.warn("the stacked parts are not evenly spaced, so only the first keeps its place");
    info.worldFromVoxel = placed;
}

Value stackOf(const Call& call) {
    const std::vector<DeviceVolume> parts = storedAlike(call);
    const auto sliceOf = [&](VolumeInfo info) {
        info.size.z = 1;
        info.worldFromVoxel[3] = parts.front().info.worldFromVoxel[3];
        return info;
    };
    const VolumeInfo& first = parts.front().info;
    for (const DeviceVolume& part : parts) {
        if (!isSameGrid(sliceOf(first), sliceOf(part.info)))
            throw Error("the slices differ in size, spacing or direction: " + describeGrid(first) + " against " +
                        describeGrid(part.info));
        if (part.info.channels != first.channels || part.info.timepoints != first.timepoints)
            throw Error("the slices differ in their number of channels or timepoints");
    }
    DeviceVolume stack = stacked(call.workspace(), parts);
    placeStack(call.workspace(), parts, stack.info);
    return Value::of(std::move(stack), "stack(…)");
}

} // namespace

std::vector<Function> arrangingFunctions() {
    return {picking("channel", channelAxis),
            picking("time", timeAxis),
            {"stack", "a, b, …", 1, anyNumber, stackOf},
            joining("stack_channels", channelAxis),
            joining("stack_time", timeAxis)};
}

} // namespace voxray
