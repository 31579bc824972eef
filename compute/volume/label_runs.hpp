// Sums over the regions of a label map, one run of a row at a time.
#pragma once

#include "compute/array/array.hpp"
#include "compute/volume/key_numbering.hpp"

namespace voxray {

/// Calls `use` with a value of the type of a label map's indices, which have 16 bits, or 32 where there are more
/// labels.
template <class Use> auto withIndexType(ElementType type, Use use) {
    return type == ElementType::UInt32 ? use(std::uint32_t{}) : use(std::uint16_t{});
}

/// The same with a span of them.
template <class Use> auto withIndices(const Array& indices, Use use) {
    return withIndexType(indices.type(), [&]<class Index>(Index) { return use(indices.read<Index>()); });
}

/// Calls `visit(element, first, end)` for each run of equal elements.
template <class Place = int, class T, class Visit> void forEachRun(std::span<const T> row, Visit visit) {
    for (Place first = 0, end = 0; first < std::ssize(row); first = end) {
        for (end = first + 1; end < std::ssize(row) && row[end] == row[first];) ++end;
        visit(row[first], first, end);
    }
}

/// A tally for each label that occurs, which in a band of rows are few of all. A `Tally` starts empty, and can
/// `include` a later one.
template <class Tally> class TalliesByLabel {
public:
    Tally& of(std::uint64_t index) {
        const std::uint32_t number = indices_.add(index);
        return number < tallies_.size() ? tallies_[number] : tallies_.emplace_back();
    }

    void include(const TalliesByLabel& other) {
        for (std::size_t at = 0; at < other.tallies_.size(); ++at)
            of(other.indices_.keys()[at]).include(other.tallies_[at]);
    }

    /// `all` has one for every label.
    void addTo(std::vector<Tally>& all) const {
        for (std::size_t at = 0; at < tallies_.size(); ++at) all.at(indices_.keys()[at]).include(tallies_[at]);
    }

private:
    KeyNumbering indices_;
    std::vector<Tally> tallies_;
};

} // namespace voxray
