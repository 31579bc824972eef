#include "app/formats/writers/zarr_folder.hpp"

#include "app/formats/readers/zarr/zarr_nodes.hpp"
#include "app/formats/store/file_system_store.hpp"
#include "app/formats/text.hpp"
#include "app/formats/writers/file_system.hpp"
#include "app/formats/writers/output_file.hpp"

#include <QDirIterator>
#include <QJsonArray>
#include <QRegularExpression>

#include <cstdio>

#ifdef Q_OS_LINUX
#include <fcntl.h>
#endif

namespace voxray {
namespace {

constexpr QDir::Filters everyEntry = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;

/// The arrays of the one image in a Zarr folder, each as "PATH/" within it. A bare array is "".
QStringList arraysOfOneImage(const QString& folder) {
    const ZarrNode root = ZarrNodes(onFileSystem(folder)).root();
    if (root.array) return {QString("")};
    QStringList arrays;
    for (const QJsonValue level : root.ome().value("multiscales")[0]["datasets"].toArray())
        arrays.append(QDir::cleanPath(level["path"].toString()) + '/');
    return arrays;
}

/// Whether that entry of a Zarr folder is one of the arrays, leads to one, or is their chunk or metadata.
bool belongsToArrays(const QString& entry, const QStringList& arrays) {
    static const QRegularExpression chunkKey(R"(^(c|\d+)([./]\d+)*$)"),
        derived(R"(^(\.zmetadata|\.DS_Store|\._.*|Thumbs\.db)$)"); // from the rest, by libraries and file managers
    const QString name = entry.section('/', -1);
    if (isZarrMetadataName(name) || name.contains(derived)) return true;
    return std::ranges::any_of(arrays, [&](const QString& array) {
        return array.startsWith(entry + '/') || (entry.startsWith(array) && entry.mid(array.size()).contains(chunkKey));
    });
}

/// One image takes the place of one image, and of nothing else.
void requireReplaceable(const QString& path) {
    if (!QFileInfo::exists(path)) return;
    requireUnprotected(path);
    if (QFileInfo(path).isDir() && QDir(path).isEmpty(everyEntry)) return;
    if (!isZarrFolder(onFileSystem(path)))
        throw Error("it exists and is not a Zarr folder, so it is left alone; choose another name, or remove it");
    const QStringList arrays = arraysOfOneImage(path);
    for (QDirIterator entries(path, everyEntry, QDirIterator::Subdirectories); entries.hasNext();) {
        const QString entry = entries.next().mid(path.size() + 1);
        if (!belongsToArrays(entry, arrays))
            throw Error("it also holds " + inQuotes(entry) +
                        ", which would be lost, so it is left alone; choose another name, or move that away");
        requireUnprotected(entries.filePath());
    }
}

/// A link stays, and what it points to is replaced.
QString folderToReplace(const QString& path) {
    QString folder = resolvedPath(QDir::cleanPath(path));
    requireReplaceable(folder);
    return folder;
}

/// Folders get those of the old folder, and files those of its metadata.
void copyPermissionsOfZarr(const QString& old, const QString& folder) {
    if (!QFileInfo::exists(old)) return;
    const QString oldFile = QDir(old).entryInfoList({".z*", "zarr.json"}, everyEntry).value(0).filePath();
    copyPermissions(old, folder);
    for (QDirIterator entries(folder, everyEntry, QDirIterator::Subdirectories); entries.hasNext();) {
        const QFileInfo entry = entries.nextFileInfo();
        copyPermissions(entry.isDir() ? old : oldFile, entry.filePath());
    }
}

/// In one step, where the system and the drive can.
bool exchangeFolders([[maybe_unused]] const QString& a, [[maybe_unused]] const QString& b) {
#ifdef RENAME_EXCHANGE
    return renameat2(AT_FDCWD, QFile::encodeName(a).constData(), AT_FDCWD, QFile::encodeName(b).constData(),
                     RENAME_EXCHANGE) == 0;
#else
    return false;
#endif
}

} // namespace

ZarrOutputFolder::ZarrOutputFolder(const QString& path, const Communicator& communicator)
    : path_(folderToReplace(path)), scratch_(communicator, path_, "chunks") {}

// Only `commit` waits for the drive, and then for all files at once.
void ZarrOutputFolder::write(const QString& key, QByteArrayView bytes) const {
    QFile file(scratch_.pathOf("new/" + key));
    if (const QString folder = QFileInfo(file).path(); !QFileInfo::exists(folder)) {
        const auto deferred = deferInterruption();
        if (!QDir().mkpath(folder)) throw notWritten(qt_error_string());
    }
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.flush())
        throw notWritten(qt_error_string());
    file.close();
    if (file.error() != QFile::NoError) throw notWritten(file.errorString());
}

QByteArray ZarrOutputFolder::read(const QString& key) const {
    QFile file(scratch_.pathOf("new/" + key));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void ZarrOutputFolder::commit() {
    requireReplaceable(path_);
    copyPermissionsOfZarr(path_, scratch_.pathOf("new"));
    syncDrive(scratch_.pathOf("new"));
    scratch_.disown(); // the old folder is about to stand for its pieces
    replace();
    scratch_.remove();
}

// No plain rename replaces a folder that has contents. Either way, the old one ends in the scratch folder.
void ZarrOutputFolder::replace() {
    const auto deferred = deferInterruption();
    if (exchangeFolders(scratch_.pathOf("new"), path_)) return;
    const QString old = scratch_.pathOf("old");
    const bool replaces = QFileInfo::exists(path_);
    if (replaces && !QDir().rename(path_, old)) throw notWritten("the old folder cannot be moved");
    if (QDir().rename(scratch_.pathOf("new"), path_)) return;
    if (replaces && !QDir().rename(old, path_)) {
        scratch_.keep();
        throw Error("it cannot be replaced; the old folder is now " + inQuotes(old) + ", so move it back");
    }
    throw notWritten("the new folder cannot be moved there");
}

} // namespace voxray
