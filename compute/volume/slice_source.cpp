#include "compute/volume/slice_source.hpp"

#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"

#include <algorithm>

namespace voxray {
namespace {

struct SliceSource final : VoxelSource {
    SliceSource(VolumeInfo described, SliceReader reader) : info(std::move(described)), fetch(std::move(reader)) {}

    Array read(const VoxelBox& box) const override {
        requireInside(info, box);
        const VolumeInfo slab{.type = info.type, .size = {info.size.x, info.size.y, box.size.z}};
        Array slices(info.type, {slab.voxelCount()});
        const std::size_t bytes = slices.bytes().size() / box.size.z;
        for (int z = 0; z < box.size.z; ++z)
            fetch(box.origin.z + z, slices.editBytes().span().subspan(z * bytes, bytes));
        return boxOf(slices, planarStrides(slab), {{box.origin.x, box.origin.y, 0}, box.size});
    }

    VolumeInfo info;
    SliceReader fetch;
};

} // namespace

Volume volumeOfSlices(VolumeInfo info, SliceReader read) {
    auto source = std::make_shared<const SliceSource>(info, std::move(read));
    return {std::move(info), std::move(source)};
}

void readSlice(const Volume& volume, int z, std::span<std::byte> into) {
    if (const auto* source = dynamic_cast<const SliceSource*>(volume.source.get())) return source->fetch(z, into);
    const Array slice = volume.source->read({{0, 0, z}, {volume.info.size.x, volume.info.size.y, 1}});
    std::ranges::copy(slice.bytes(), into.begin());
}

} // namespace voxray
