#include "app/project/files/private_index.hpp"

#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/writers/file_system.hpp"
#include "app/project/files/text_file.hpp"
#include "compute/error.hpp"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>

namespace voxray {
namespace {

constexpr int indexVersion = 1;

// A table is 256 folders, each bounded by itself, so that adding a record never lists many.
constexpr qsizetype recordsPerKey = 16, recordsPerFolder = 64;
constexpr qint64 bytesPerFolder = 2 << 20;

/// The index's, the table's, and the one that holds a key's records.
QStringList indexFoldersOf(const QString& table, const QString& key) {
    const QString index = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/voxray/index";
    return {index, index + '/' + table, index + '/' + table + '/' + digestOf(key).left(2)};
}

QFileInfoList newestRecordsIn(const QString& folder, const QString& prefix = {}) {
    return QDir(folder).entryInfoList({prefix + "*.json"}, QDir::Files, QDir::Time);
}

void dropOldRecords(const QString& folder, const QString& newest) {
    QHash<QString, int> countOfKey;
    qsizetype count = 0;
    qint64 bytes = 0;
    for (const QFileInfo& record : newestRecordsIn(folder)) {
        const bool isSurplus = ++countOfKey[record.fileName().section('-', 0, 0)] > recordsPerKey ||
                               ++count > recordsPerFolder || (bytes += record.size()) > bytesPerFolder;
        if (isSurplus && record.filePath() != newest) QFile::remove(record.filePath());
    }
}

} // namespace

void addToIndex(const QString& table, const QString& key, QJsonObject record) {
    const QStringList folders = indexFoldersOf(table, key);
    for (const QString& folder : folders)
        if (!makePrivateFolder(folder)) throw Error(folder.toStdString() + ": this folder cannot be made");
    record.insert("version", indexVersion);
    const QByteArray text = QJsonDocument(record).toJson(QJsonDocument::Compact);
    QFile file(folders.back() + '/' + digestOf(key) + '-' + digestOf(text) + ".json");
    if (!file.open(QIODevice::ReadOnly) || file.readAll() != text) {
        file.close();
        writeTextFile(file.fileName(), text);
        file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
        dropOldRecords(folders.back(), file.fileName());
    } else {
        file.setFileTime(QDateTime::currentDateTimeUtc(), QFile::FileModificationTime);
    }
}

std::vector<QJsonObject> lookUpInIndex(const QString& table, const QString& key) {
    std::vector<QJsonObject> records;
    for (const QFileInfo& file : newestRecordsIn(indexFoldersOf(table, key).back(), digestOf(key))) {
        try {
            records.push_back(versionedObject(parseJson(readTextFile(file.filePath())).object(), indexVersion));
            records.back().remove("version");
        } catch (const Error&) {
            continue;
        }
    }
    return records;
}

} // namespace voxray
