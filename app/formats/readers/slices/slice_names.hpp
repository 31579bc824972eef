#pragma once

#include "app/formats/readers/slices/stack.hpp"

#include <QStringList>

namespace voxray {

bool isNamedLikePicture(const QString& path);

struct SliceFile {
    QString path;
    std::array<double, 3> numbers{}; ///< from its name, for each `StackAxis`; 0 where the names give none
    QString channelWord;             ///< such as "ch01"
};

/// Files whose names say that they make one volume.
struct NamedSeries {
    std::vector<SliceFile> files; ///< in natural order
    bool isNumbered = true;       ///< if not, the slice numbers are only places in that order
    bool namesSlices = false;     ///< whether a "z" stands before the slice numbers

    QStringList paths() const;
};

using StackTest = std::function<bool(const QString& path)>;

/// Groups the files whose names differ only in their numbers, such as "cell_t001_ch00_z003.tif". A name that is like no
/// other is left out. `holdsStack` is asked about one file of a group, since a plain number on a stack could mean
/// anything, and so makes it a series of its own.
std::vector<NamedSeries> numberedSeriesAmong(const QStringList& paths, const StackTest& holdsStack);

/// The same, unless most names are like no other. All are then one series, or each stack is.
std::vector<NamedSeries> seriesByName(const QStringList& paths, const StackTest& holdsStack);

/// For messages: a few of the files' names.
std::string someNames(const QStringList& paths);

/// Does nothing if there are no paths.
void warnOfLeftOut(QStringList paths, const char* reason, Notices& warnings);

} // namespace voxray
