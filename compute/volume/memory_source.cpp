#include "compute/volume/memory_source.hpp"

#include "compute/error.hpp"
#include "compute/volume/computed_source.hpp"

namespace voxray {
namespace {

/// Divides instead of multiplying, since the sizes in a damaged file can be large enough to wrap around.
bool fitsIn(std::size_t elements, const VolumeInfo& info, const VoxelStrides& strides) {
    if (elements == 0) return false;
    std::size_t room = elements - 1;
    for (const auto& [length, stride] : {std::pair(info.size.x, strides.x),
                                         {info.size.y, strides.y},
                                         {info.size.z, strides.z},
                                         {info.channels, strides.channel},
                                         {info.timepoints, strides.timepoint}}) {
        if (length < 1) return false;
        const auto steps = static_cast<std::size_t>(length - 1);
        if (stride != 0 && steps > room / stride) return false;
        room -= steps * stride;
    }
    return true;
}

} // namespace

Array boxOf(const Array& voxels, const VoxelStrides& strides, const VoxelBox& box) {
    const Shape shape = shapeOf(box);
    const std::size_t first = strides.offsetOf(box.origin, box.field);
    const bool isOneRun = (shape[0] == 1 || strides.x == 1) && (shape[1] == 1 || strides.y == shape[0]) &&
                          (shape[2] == 1 || strides.z == shape[0] * shape[1]);
    if (isOneRun) return voxels.view(first, shape);

    Array copy(voxels.type(), shape);
    withElementType(voxels.type(), [&]<class T>(T) {
        const T* const from = voxels.read<T>().data() + first;
        const HostEdit<T> edit = copy.edit<T>();
        T* to = edit.span().data();
        for (std::size_t z = 0; z < shape[2]; ++z)
            for (std::size_t y = 0; y < shape[1]; ++y, to += shape[0])
                gatherRow(from + y * strides.y + z * strides.z, strides.x, std::span(to, shape[0]));
    });
    return copy;
}

VoxelStrides planarStrides(const VolumeInfo& info) {
    const auto row = static_cast<std::size_t>(info.size.x);
    return {1, row, row * info.size.y, info.voxelCount(), info.voxelCount() * info.channels};
}

bool isPlainStack(const VolumeInfo& info, const VoxelStrides& strides) {
    const VoxelStrides planar = planarStrides(info);
    return info.channels == 1 && info.timepoints == 1 && strides.x == planar.x && strides.y == planar.y &&
           strides.z == planar.z;
}

Volume volumeInMemory(VolumeInfo info, Array voxels, const VoxelStrides& strides) {
    if (voxels.type() != info.type || !fitsIn(voxels.size(), info, strides))
        throw Error("the voxels do not match the volume's description");
    voxels.pull(); // or readers on several threads would race to do it
    const auto shared = std::make_shared<const Array>(std::move(voxels));
    return computedVolume(std::move(info), [=](const VoxelBox& box) { return boxOf(*shared, strides, box); });
}

Volume volumeInMemory(VolumeInfo info, Array voxels) {
    const VoxelStrides strides = planarStrides(info);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

} // namespace voxray
