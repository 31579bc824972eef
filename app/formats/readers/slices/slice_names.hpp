#pragma once

#include "app/formats/readers/slices/stack.hpp"

#include <QStringList>

namespace voxray {

bool isNamedLikePicture(const QString& path);

struct SliceFile {
    QString path;
    std::array<double, 3> numbers{}; ///< from its name, for each `StackAxis`; 0 where the names give none
};

/// Files whose names say that they make one volume.
struct NamedSeries {
    std::vector<SliceFile> files; ///< in natural order
    bool isNumbered = true;       ///< if not, the slice numbers are only places in that order
    bool namesSlices = false;     ///< whether a "z" stands before the slice numbers
};

/// Groups the files whose names differ only in their numbers, such as "cell_t001_ch00_z003.tif". A name that is like no
/// other is left out, unless most are. `holdsStack` is asked about one file of a group, since a plain number on a stack
/// could mean anything, and so makes it a series of its own.
std::vector<NamedSeries> seriesByName(const QStringList& paths, const std::function<bool(const QString&)>& holdsStack);

/// Sorts the files by timepoint, channel and slice, and returns how many there are of each. Warns of gaps in the
/// numbers, and throws `Error` unless every channel and timepoint has the same slices.
StackIndex sortIntoGrid(NamedSeries& series, std::vector<std::string>& warnings);

/// For messages: a few of the files' names.
std::string someNames(const QStringList& paths);

} // namespace voxray
