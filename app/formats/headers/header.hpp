// What a file says of itself, field by field, for people to read. No volume, project or scene holds any of it.
#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/store/store_path.hpp"

namespace voxray {

struct HeaderEntry {
    int depth = 0; ///< it is part of the last entry before it that is less deep
    QString tag;   ///< where the format numbers its fields, such as "(0018,0050)"
    QString name;
    QString value;
    bool isPersonal = false; ///< it can tell who a person is
};

using HeaderEntries = std::vector<HeaderEntry>;

/// Those of a volume's files that have a header: each slice of a series, or else one. None if it was computed.
QStringList headerFilesOf(const VolumeInfo& info);

/// The format and the files of what `openVolume` would open. A DICOM file stands for itself, and need hold no image.
VolumeInfo peekForHeader(const QStringList& paths, const OpenOptions& options);

/// One of those, of a volume in that format. Long headers and values are cut short, and say so. Throws `Error`.
HeaderEntries readHeader(const StorePath& file, const std::string& format, const Progress& progress = {});

/// With "(hidden)" for the value of each personal field, and without its parts.
HeaderEntries withoutPersonalValues(const HeaderEntries& header);

/// The entries that have all of the words, in any letter case, with what they are part of and their own parts.
HeaderEntries entriesWith(const HeaderEntries& header, const QString& words);

/// One line for each entry, in columns.
QString textOfHeader(const HeaderEntries& header);

/// Gives it the description and the date that a DICOM file of it states.
void describeDicomSeries(SeriesChoice& series, const StorePath& middleSlice);

} // namespace voxray
