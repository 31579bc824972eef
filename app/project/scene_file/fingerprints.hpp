// What a picture holds in place of a volume's paths, and what the private index knows of where such volumes are.
#pragma once

#include "app/formats/open_volume.hpp"

namespace voxray {

/// "LAYOUT-SAMPLES-VOXELS", each a digest. A large volume that stays in its files lacks the last.
QString fingerprintOf(const Volume& volume, const OpenOptions& options, const Progress& progress = {});

/// Whether it can be that volume, for all that can be told without its voxels.
bool fitsFingerprint(const VolumeInfo& info, const QString& fingerprint);
bool hasFingerprint(const Volume& volume, const OpenOptions& options, const QString& fingerprint);

/// Whether volumes that differ in a few voxels may share it.
bool isOfSamplesOnly(const QString& fingerprint);

/// Changes when a volume's files are moved or replaced. It does not look into folders.
QString shallowStampOf(const VolumeInfo& info);

/// How a reconstruction opens its projections, given the options of its result, or its other pictures.
OpenOptions optionsForScanPictures(const OpenOptions& options = {});

/// Where files were when a picture was made from them.
struct KnownPlace {
    QStringList paths;
    std::optional<int> series;
    QString stamp;
    QString pictureFolder;
};

/// Throws `Error`.
void rememberPlace(const QString& fingerprint, const KnownPlace& place);
/// Newest first.
std::vector<KnownPlace> placesOf(const QString& fingerprint);

} // namespace voxray
