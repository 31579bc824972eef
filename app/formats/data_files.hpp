#pragma once

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/open_volume.hpp"
#include "app/formats/text_header.hpp"

namespace voxray {

/// The paths of the files that a header names, in any letter case. Throws `Error` if one is missing.
QList<StorePath> findDataFiles(const QStringList& names, const StorePath& headerPath, Notices& warnings);

/// Whether the name has one place for a number, as in "slice%03d.raw".
bool isNumberedName(const QString& name);

/// The names that such a one stands for.
QStringList numberedNames(const HeaderField& field, const QString& name, std::int64_t first, std::int64_t last,
                          std::int64_t step);

/// What a header says of voxels whose channels are interleaved.
struct DescribedVolume {
    VolumeInfo info;
    StoredVoxels stored;
};

/// A format whose text header may be a file of its own.
struct DetachedHeader {
    QString extension; ///< such as ".mhd"
    bool (*isHeader)(const QString& firstText);
    DescribedVolume (*describe)(const StorePath& headerPath, const OpenOptions& options);

    /// Given the header, or a data file that a header of the same name beside it describes. Else "not mine".
    std::optional<Volume> read(const StorePath& path, const OpenOptions& options) const;
};

/// The file that is named like `path`, but with this extension in place of its own or after it.
std::optional<StorePath> fileBeside(const StorePath& path, const QString& extension);

} // namespace voxray
