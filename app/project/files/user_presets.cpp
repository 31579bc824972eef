#include "app/project/files/user_presets.hpp"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QUrl>

namespace voxray {
namespace {

QDir presetFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/voxray/presets";
}

QString presetNameOf(const QFileInfo& file) {
    return QUrl::fromPercentEncoding(file.completeBaseName().toUtf8());
}

QFileInfoList presetFiles() {
    return presetFolder().entryInfoList({"*.json"}, QDir::Files, QDir::Name | QDir::IgnoreCase);
}

} // namespace

QStringList userPresetNames() {
    QStringList names;
    for (const QFileInfo& file : presetFiles()) names.append(presetNameOf(file));
    return names;
}

QString userPresetPath(const QString& name) {
    for (const QFileInfo& file : presetFiles())
        if (presetNameOf(file) == name) return file.filePath();
    presetFolder().mkpath(".");
    static const QRegularExpression plain(R"([\p{L}\p{N} _()+,-])");
    QString stem;
    for (const QChar letter : name)
        stem += letter.unicode() > 127 || plain.match(letter).hasMatch()
                    ? QString(letter)
                    : QString::asprintf("%%%02X", letter.unicode());
    return presetFolder().filePath(stem + ".json");
}

} // namespace voxray
