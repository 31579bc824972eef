#include "compute/volume/computed_source.hpp"

#include "compute/error.hpp"

#include <glm/vector_relational.hpp>

namespace voxray {
namespace {

class ComputedSource final : public VoxelSource {
public:
    ComputedSource(VolumeInfo info, std::function<Array(const VoxelBox&)> compute)
        : info_(std::move(info)), compute_(std::move(compute)) {}

    Array read(const VoxelBox& box) const override {
        requireInside(info_, box);
        return compute_(box);
    }

private:
    VolumeInfo info_;
    std::function<Array(const VoxelBox&)> compute_;
};

} // namespace

void requireInside(const VolumeInfo& info, const VoxelBox& box) {
    const auto within = [](int index, int count) { return index >= 0 && index < count; };
    const bool isInside = within(box.field.channel, info.channels) && within(box.field.timepoint, info.timepoints) &&
                          glm::all(glm::greaterThanEqual(box.origin, glm::ivec3(0))) &&
                          glm::all(glm::greaterThan(box.size, glm::ivec3(0))) &&
                          glm::all(glm::lessThanEqual(box.size, info.size - box.origin));
    if (!isInside) throw Error("the volume has no such voxels");
}

Shape shapeOf(const VoxelBox& box) {
    const glm::vec<3, std::size_t> extent(box.size);
    return {extent.x, extent.y, extent.z};
}

Volume computedVolume(VolumeInfo info, std::function<Array(const VoxelBox&)> compute) {
    auto source = std::make_shared<const ComputedSource>(info, std::move(compute));
    return {std::move(info), std::move(source)};
}

} // namespace voxray
