#include "app/formats/readers/arrays/array_box.hpp"

#include "app/formats/limits.hpp"
#include "compute/array/host_memory.hpp"
#include "compute/error.hpp"

#include <algorithm>
#include <numeric>

namespace voxray {

ArrayBox wholeOf(const Extents& shape) {
    return {Extents(shape.size(), 0), shape};
}

ArrayBox overlapOf(const ArrayBox& a, const ArrayBox& b) {
    ArrayBox overlap = a;
    for (std::size_t axis = 0; axis < a.size.size(); ++axis) {
        const std::int64_t end = std::min(a.origin[axis] + a.size[axis], b.origin[axis] + b.size[axis]);
        overlap.origin[axis] = std::max(a.origin[axis], b.origin[axis]);
        overlap.size[axis] = std::max<std::int64_t>(end - overlap.origin[axis], 0);
    }
    return overlap;
}

std::int64_t productOf(const Extents& lengths) {
    if (std::ranges::count(lengths, 0) > 0) return 0;
    return std::accumulate(lengths.begin(), lengths.end(), std::int64_t{1}, limits::cappedProduct);
}

std::int64_t offsetIn(const ArrayBox& box, const Extents& point) {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < point.size(); ++axis)
        offset = offset * box.size[axis] + point[axis] - box.origin[axis];
    return offset;
}

void forEachSharedRun(const ArrayBox& a, const ArrayBox& b,
                      const std::function<void(std::int64_t, std::int64_t, std::int64_t)>& visit) {
    const ArrayBox shared = overlapOf(a, b);
    // A run goes on into the next slower axis as long as it fills both boxes.
    std::size_t runAxis = shared.size.size() - 1;
    std::int64_t runLength = shared.size[runAxis];
    while (runAxis > 0 && shared.size[runAxis] == a.size[runAxis] && shared.size[runAxis] == b.size[runAxis])
        runLength *= shared.size[--runAxis];

    Extents point = shared.origin;
    for (std::int64_t left = productOf(shared.size); left > 0; left -= runLength) {
        visit(offsetIn(a, point), offsetIn(b, point), runLength);
        for (std::size_t axis = runAxis; axis-- > 0;) {
            if (++point[axis] < shared.origin[axis] + shared.size[axis]) break;
            point[axis] = shared.origin[axis];
        }
    }
}

Tiling::Tiling(const ArrayBox& box, Extents cellShape) : cells_(box), cellShape_(std::move(cellShape)) {
    for (std::size_t axis = 0; axis < cellShape_.size(); ++axis) {
        cells_.origin[axis] = box.origin[axis] / cellShape_[axis];
        cells_.size[axis] = (box.origin[axis] + box.size[axis] - 1) / cellShape_[axis] - cells_.origin[axis] + 1;
    }
}

Extents Tiling::position(std::int64_t index) const {
    Extents place = cells_.origin;
    for (std::size_t axis = place.size(); axis-- > 0; index /= cells_.size[axis])
        place[axis] += index % cells_.size[axis];
    return place;
}

ArrayBox Tiling::cell(std::int64_t index) const {
    ArrayBox box{position(index), cellShape_};
    std::ranges::transform(box.origin, cellShape_, box.origin.begin(), std::multiplies());
    return box;
}

void checkChunking(const ArrayBox& box, const Extents& chunkShape, std::int64_t elementBytes, std::int64_t mostChunks) {
    const std::int64_t bytesEach = limits::cappedProduct(productOf(chunkShape), elementBytes);
    if (bytesEach > limits::bytesInChunk)
        throw Error("its chunks are of " + describeBytes(static_cast<double>(bytesEach)) + ", over the limit of " +
                    describeBytes(limits::bytesInChunk) + "; save it with smaller chunks");
    const std::int64_t count = Tiling(box, chunkShape).count();
    if (count > mostChunks)
        throw Error("it has " + std::to_string(count) + " chunks, over the limit of " + std::to_string(mostChunks) +
                    "; save it with larger chunks");
    // Chunks at the edges are decoded whole.
    const std::int64_t wanted = productOf(box.size) * elementBytes;
    if (limits::cappedProduct(count, bytesEach) > std::max(limits::bytesInChunk, wanted * limits::chunkOverhang))
        throw Error("its chunks hold more than the limit of " + std::to_string(limits::chunkOverhang) +
                    " times its voxels; save it with chunks that fit its shape");
}

} // namespace voxray
