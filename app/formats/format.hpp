#pragma once

#include "app/formats/open_volume.hpp"

namespace voxray {

/// One entry of the list in open_volume.cpp.
struct Format {
    std::string name;     ///< for messages
    QStringList patterns; ///< the usual names of its files; contents count for more

    /// Given a file that is not empty. Answers nothing for "not mine", and throws `Error` with
    /// "cause; way out" for "mine, but damaged".
    std::optional<Volume> (*read)(const StorePath& path, const OpenOptions& options);

    /// Null unless the format makes one volume of several files, or of several folders. Answers in the same way, and
    /// throws `SeparateVolumes` unless all of them are parts of one. They are keys in the options' store.
    std::optional<Volume> (*readSeveral)(const QStringList& paths, const OpenOptions& options) = nullptr;

    bool readsFolders = false; ///< whether `read` is given folders too
};

} // namespace voxray
