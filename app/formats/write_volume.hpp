#pragma once

#include "app/formats/teamwork/team.hpp"
#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

#include <QStringList>

namespace voxray {

/// One entry of the list in write_volume.cpp.
struct Writer {
    QString name;
    QStringList suffixes; ///< in lower case, such as ".nii.gz"; the usual one first

    /// Replaces `path` whole or not at all. Returns a warning for each thing that the format cannot keep, and throws
    /// `Error` with "cause; way out".
    std::vector<std::string> (*write)(const Volume& volume, const QString& path, const Progress& progress);
    /// The same, if a team can divide the work.
    std::vector<std::string> (*writeTogether)(const Volume& volume, const QString& path, const Team& team,
                                              const Progress& progress) = nullptr;
};

const std::vector<Writer>& writers();

QStringList writtenSuffixes();

/// The one that the path's suffix names, or null.
const Writer* writerFor(const QString& path);

/// Returns the writer's warnings. Throws `Error` with one line of the form "PATH: cause; way out". What the team
/// cannot divide is left to its leader.
std::vector<std::string> writeVolume(const Volume& volume, const QString& path, const Progress& progress = {},
                                     const Team& team = {});

} // namespace voxray
