#pragma once

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/readers/vtk/vtk_arrays.hpp"

namespace voxray {

enum class LegacyStorage {
    Binary, ///< big-endian
    Bits,
    Text,
    Fractions ///< bytes, written as text from 0 to 1
};

struct LegacyArray : VtkArray {
    LegacyStorage storage = LegacyStorage::Binary;
    std::int64_t start = 0;
    std::int64_t end = 0;
};

struct LegacyContents {
    VtkGrid grid;
    std::vector<LegacyArray> arrays; ///< those on the grid
};

/// Finds all arrays of a legacy VTK file, and so knows that the file is long enough for each.
LegacyContents readLegacyContents(const StorePath& path, const Progress& progress);

StoredVoxels storageOf(const LegacyArray& array, const StorePath& path);

} // namespace voxray
