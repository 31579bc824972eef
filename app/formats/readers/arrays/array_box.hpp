#pragma once

#include <cstdint>
#include <functional>
#include <vector>

// Zarr and HDF5 both hold n-dimensional arrays that are cut into chunks.
namespace voxray {

/// One number for each axis of an array, slowest axis first.
using Extents = std::vector<std::int64_t>;

struct ArrayBox {
    Extents origin;
    Extents size;
};

ArrayBox wholeOf(const Extents& shape);
ArrayBox overlapOf(const ArrayBox& a, const ArrayBox& b);

/// Never overflows.
std::int64_t productOf(const Extents& lengths);

/// The number of elements in `box` that come before `point`.
std::int64_t offsetIn(const ArrayBox& box, const Extents& point);

/// Calls `visit` for each run of elements that both boxes hold in a row, with its offset in each and its length.
void forEachSharedRun(const ArrayBox& a, const ArrayBox& b,
                      const std::function<void(std::int64_t inA, std::int64_t inB, std::int64_t count)>& visit);

/// The cells of a regular grid, which starts at the array's origin, that touch a box.
class Tiling {
public:
    Tiling(const ArrayBox& box, Extents cellShape);

    std::int64_t count() const { return productOf(cells_.size); }
    /// The cells' places in the grid.
    const ArrayBox& positions() const { return cells_; }
    Extents position(std::int64_t index) const;
    /// The whole cell, which may reach out of the box.
    ArrayBox cell(std::int64_t index) const;

private:
    ArrayBox cells_;
    Extents cellShape_;
};

/// Throws `Error` if the chunks are so large, or so many, that reading the box would take far longer than its size
/// says.
void checkChunking(const ArrayBox& box, const Extents& chunkShape, std::int64_t elementBytes, std::int64_t mostChunks);

} // namespace voxray
