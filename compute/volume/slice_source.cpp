#include "compute/volume/slice_source.hpp"

#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"

#include <algorithm>

namespace voxray {
namespace {

std::size_t rowBytesOf(const VolumeInfo& info) {
    return sizeInBytes(info.type) * info.size.x;
}

struct RowSource final : VoxelSource {
    RowSource(VolumeInfo described, RowReader reader, bool cheap)
        : info(std::move(described)), fetch(std::move(reader)), areCheap(cheap) {}

    Array read(const VoxelBox& box) const override {
        requireInside(info, box);
        const VolumeInfo slab{.type = info.type, .size = {info.size.x, box.size.y, box.size.z}};
        Array rows(info.type, {slab.voxelCount()});
        const std::size_t bytes = rows.bytes().size() / box.size.z;
        for (int z = 0; z < box.size.z; ++z)
            fetch(box.origin.z + z, box.origin.y, rows.editBytes().span().subspan(z * bytes, bytes));
        return boxOf(rows, planarStrides(slab), {{box.origin.x, 0, 0}, box.size});
    }

    glm::ivec3 chunkShape() const override { return {info.size.x, areCheap ? 1 : info.size.y, 1}; }

    VolumeInfo info;
    RowReader fetch;
    bool areCheap;
};

} // namespace

Volume volumeOfSlices(VolumeInfo info, SliceReader read) {
    const std::size_t row = rowBytesOf(info), slice = row * info.size.y;
    const auto readPart = [read = std::move(read), row, slice](int z, int firstRow, std::span<std::byte> into) {
        if (into.size() == slice) return read(z, into);
        std::vector<std::byte> whole(slice);
        read(z, whole);
        std::copy_n(&whole[firstRow * row], into.size(), into.begin());
    };
    return volumeOfRows(std::move(info), readPart, false);
}

Volume volumeOfRows(VolumeInfo info, RowReader read, bool areCheap) {
    auto source = std::make_shared<const RowSource>(info, std::move(read), areCheap);
    return {std::move(info), std::move(source)};
}

bool hasCheapRows(const Volume& volume) {
    return volume.source->chunkShape().y == 1;
}

void readRows(const Volume& volume, int z, int firstRow, std::span<std::byte> into) {
    if (const auto* source = dynamic_cast<const RowSource*>(volume.source.get()))
        return source->fetch(z, firstRow, into);
    const Array rows =
        volume.source->read({{0, firstRow, z}, {volume.info.size.x, into.size() / rowBytesOf(volume.info), 1}});
    std::ranges::copy(rows.bytes(), into.begin());
}

} // namespace voxray
