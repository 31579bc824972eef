// Scenes in PNGs that name nobody: paths and names stay in the private index.
#pragma once

#include "app/project/scene_file/fingerprints.hpp"
#include "app/project/sources/source.hpp"

#include <QImage>
#include <QJsonObject>

#include <map>

namespace voxray {

/// Writes the pictures of one export, whose frames share their volumes' fingerprints.
class AnonymousPictures {
public:
    /// Throws `Error`, which names the file and the cause.
    void write(const QImage& picture, const Project& project, const QString& path, const Progress& progress);

    /// What the user should know. An index that cannot be written fails no picture.
    Notices notices() const { return notices_; }

private:
    /// Those of a source's own paths, under "", and of the files that its scan's settings name, under theirs.
    using Fingerprints = QMap<QString, QString>;

    const Fingerprints& fingerprintsOf(const Source& source, const Progress& progress);
    QString fingerprintOfScanFile(SettingType type, const QStringList& paths, const OpenOptions& options);
    void updateIndex(const QString& path, const QJsonObject& names);

    std::map<const Source*, Fingerprints> fingerprints_;
    std::vector<std::pair<QString, KnownPlace>> unrecorded_;
    Notices notices_;
};

/// The scene in a PNG, with the names that the index has for that picture. Throws `Error`.
QJsonObject sceneOfPicture(const QString& path);

} // namespace voxray
