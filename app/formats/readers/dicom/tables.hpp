#pragma once

#include "app/formats/readers/dicom/data_set.hpp"

#include <algorithm>

namespace voxray::dicom {

/// What each stored number stands for. Those beyond its ends stand for the first and the last entry.
struct Table {
    int firstIndex = 0;
    std::vector<std::uint16_t> entries;
    bool isDeep = false; ///< entries have 16 bits, not 8

    std::uint16_t at(std::int64_t index) const {
        return entries[std::clamp<std::int64_t>(index - firstIndex, 0, std::ssize(entries) - 1)];
    }
};

/// The descriptor gives the count of entries, the index of the first, and their bits.
Table tableFrom(const QByteArray& descriptor, const QByteArray& data, bool isSigned);

/// Red, green and blue.
std::vector<Table> paletteOf(const DataSet& data, bool isSigned);

} // namespace voxray::dicom
