#pragma once

#include "app/formats/cluster/communicator.hpp"
#include "app/formats/writers/source_image.hpp"
#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

#include <QStringList>

namespace voxray {

/// One entry of the list in write_volume.cpp.
struct Writer {
    QString name;
    QStringList suffixes; ///< in lower case, such as ".nii.gz"; the usual one first

    /// Replaces `path` whole or not at all, and throws `Error` with "cause; way out". Changes the volume to fit the
    /// format, and says in its warnings what that loses.
    void (*write)(Volume& volume, const QString& path, const Progress& progress) = nullptr;
    /// In its place, if a cluster can divide the work.
    void (*writeTogether)(Volume& volume, const QString& path, const Communicator& communicator,
                          const Progress& progress) = nullptr;
    /// In its place, if it stores labels on the grid of their image.
    void (*writeOnImage)(Volume& labels, const SourceImage& image, const QString& path,
                         const Progress& progress) = nullptr;
};

/// Of any volume.
const std::vector<Writer>& writers();
/// Of labels alone. The one without suffixes writes into an OME-Zarr image.
const std::vector<Writer>& labelWriters();

QStringList writtenSuffixes();

/// The one that the path's suffix or place names, or null.
const Writer* writerFor(const QString& path);

/// Returns the writer's warnings. Throws `Error` with one line of the form "PATH: cause; way out". What the ranks
/// cannot divide is left to the root.
Notices writeVolume(const Volume& volume, const QString& path, const Progress& progress = {},
                    const Communicator& communicator = {}, const SourceImage& image = {});

} // namespace voxray
