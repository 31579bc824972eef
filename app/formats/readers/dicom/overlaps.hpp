#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace voxray::dicom {

/// For each label, those with which it shares a voxel.
using Overlaps = std::map<int, std::set<int>>;

/// Finds the segments that overlap within one plane.
class OverlapFinder {
public:
    explicit OverlapFinder(std::size_t pixels) : pixels_(pixels) {}

    /// Notes that the segment holds the `count` pixels from `first` on.
    void add(int label, std::size_t first, std::size_t count);
    const Overlaps& overlaps() const { return overlaps_; }

private:
    std::size_t pixels_;
    std::vector<std::vector<std::uint16_t>> layers_; ///< the first label at each pixel, the second, and so on
    Overlaps overlaps_;
};

/// A channel for each label that overlaps another, so that those in one channel do not. This colours a graph, by
/// Brélaz's DSatur, which takes two colours wherever two will do.
std::map<int, int> channelsApart(const Overlaps& overlaps);

} // namespace voxray::dicom
