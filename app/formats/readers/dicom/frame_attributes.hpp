#pragma once

#include "app/formats/readers/dicom/data_set.hpp"

#include <glm/geometric.hpp>

namespace voxray::dicom {

/// The attributes of one frame. An enhanced image keeps them in a functional group, the frame's own or a shared one;
/// a classic image has them at the top.
struct FrameAttributes {
    const DataSet& own;
    const DataSet& shared;
    const DataSet& top;

    /// The item of that functional group which has the attribute. Empty if there is none.
    DataSet holder(Tag group, Tag tag) const {
        for (const DataSet* const groups : {&own, &shared})
            if (DataSet item = groups->firstItem(group); item.has(tag)) return item;
        return {};
    }
    template <class Value> Value read(Tag group, Tag tag, Value (DataSet::*reader)(Tag) const) const {
        const DataSet item = holder(group, tag);
        return ((item.has(tag) ? item : top).*reader)(tag);
    }
    QString code(Tag group, Tag tag) const { return read(group, tag, &DataSet::code); }
    std::vector<double> numbers(Tag group, Tag tag) const { return read(group, tag, &DataSet::numbers); }
    std::optional<double> number(Tag group, Tag tag) const { return read(group, tag, &DataSet::number); }
    std::optional<double> hint(Tag group, Tag tag) const { return read(group, tag, &DataSet::hint); }
};

inline constexpr double farthestMm = 1e9;

inline bool isLength(double millimetres) {
    return std::abs(millimetres) > 1e-9 && std::abs(millimetres) < farthestMm;
}

inline std::optional<glm::dvec3> positionFrom(const std::vector<double>& values) {
    if (values.empty()) return std::nullopt;
    if (values.size() != 3 || !(glm::length(glm::dvec3(values[0], values[1], values[2])) < farthestMm))
        throw damaged("its position is no point in space");
    return glm::dvec3(values[0], values[1], values[2]);
}

} // namespace voxray::dicom
