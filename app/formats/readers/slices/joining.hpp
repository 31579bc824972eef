#pragma once

#include "app/formats/readers/slices/slice_names.hpp"

#include <map>

// One stack from the files of a series.
namespace voxray {

using StacksByPath = std::map<QString, Stack>;

/// Nothing if the file is one of a set, whose own description counts for more than the names.
std::optional<Stack> planFile(const StorePath& path);

/// Throws `Error` if one is damaged, or of a set.
StacksByPath planFiles(const SharedStore& store, const QStringList& paths, const Progress& progress);

/// Whether it has slices or timepoints of its own, so that a plain number in its name is no slice's.
bool isVolumeOfItsOwn(const Stack& stack);

/// Equal for stacks that may be parts of one volume.
std::string kindOf(const Stack& stack);

/// The stacks in the grid that their names give. The first one says what a voxel is. Those of an unusual size are left
/// out as previews, with a warning.
Stack joined(const SharedStore& store, NamedSeries series, const StacksByPath& stacks);

} // namespace voxray
