#pragma once

#include "app/formats/store/store_path.hpp"

#include <QHash>

namespace voxray {

/// Finds the files that a header names, which may have changed letter case on their way from another system.
class FileSearch {
public:
    /// The path itself, or that of the one file whose name differs only in case.
    std::optional<StorePath> find(const StorePath& path);

private:
    // The last listing is kept, since a header may name thousands of files in one folder.
    StorePath folder_;
    QMultiHash<QString, QString> namesByFolded_;
};

} // namespace voxray
