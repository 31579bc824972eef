// Scenes in PNGs that name nobody: paths and names stay in the private index.
#pragma once

#include "app/project/scene_file/fingerprints.hpp"
#include "app/project/sources/source.hpp"

#include <QJsonObject>

#include <map>
#include <mutex>

namespace voxray {

/// What a picture holds of its scene, and what the index holds instead.
struct AnonymousScene {
    QByteArray json;
    QJsonObject names;
    std::vector<std::pair<QString, KnownPlace>> places; ///< by fingerprint; those that no earlier picture had
};

/// For the pictures of one export, whose frames share their volumes' fingerprints.
class AnonymousPictures {
public:
    /// Throws `Error`, which names the file and the cause.
    AnonymousScene sceneFor(const Project& project, const QString& path, const Progress& progress);
    /// Updates the index, once the picture is written. Any thread may call this.
    void remember(const AnonymousScene& scene, const QString& path);

    /// What the user should know. An index that cannot be written fails no picture.
    Notices notices() const;

private:
    /// Those of a source's own paths, under "", and of the files that its scan's settings name, under theirs.
    using Fingerprints = QMap<QString, QString>;

    const Fingerprints& fingerprintsOf(const Source& source, const Progress& progress);
    QString fingerprintOfScanFile(SettingType type, const QStringList& paths, const OpenOptions& options);

    std::map<const Source*, Fingerprints> fingerprints_;
    std::vector<std::pair<QString, KnownPlace>> unrecorded_;
    mutable std::mutex noticesMutex_;
    Notices notices_;
};

/// The scene in a PNG, with the names that the index has for that picture. Throws `Error`.
QJsonObject sceneOfPicture(const QString& path);

} // namespace voxray
