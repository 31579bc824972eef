#include "app/formats/writers/zarr_folder.hpp"

#include "app/formats/readers/zarr/zarr_store.hpp"
#include "app/formats/text.hpp"
#include "app/formats/writers/output_file.hpp"

#include <cstdio>

#ifdef Q_OS_LINUX
#include <fcntl.h>
#endif

namespace voxray {
namespace {

void requireReplaceable(const QString& path) {
    const QDir::Filters everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
    const bool isEmptyFolder = QFileInfo(path).isDir() && QDir(path).isEmpty(everything);
    if (QFileInfo::exists(path) && !isEmptyFolder && !isZarrFolder(path))
        throw Error("it exists and is not a Zarr folder, so it is left alone; choose another name, or remove it");
}

/// A link stays, and what it points to is replaced.
QString folderToReplace(const QString& path) {
    requireReplaceable(path);
    const QFileInfo entry(QDir::cleanPath(path));
    return entry.exists() ? entry.canonicalFilePath() : entry.absoluteFilePath();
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

ZarrOutputFolder::ZarrOutputFolder(const QString& path, const Team& team)
    : path_(folderToReplace(path)), scratch_(team, path_, "chunks") {}

void ZarrOutputFolder::write(const QString& key, QByteArrayView bytes) const {
    QFile file(scratch_.pathOf("new/" + key));
    QDir().mkpath(QFileInfo(file).path());
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.flush())
        throw notWritten(file.errorString());
}

QByteArray ZarrOutputFolder::read(const QString& key) const {
    QFile file(scratch_.pathOf("new/" + key));
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

void ZarrOutputFolder::commit() {
    requireReplaceable(path_);
    scratch_.disown(); // the old folder is about to stand for its pieces
    replace();
    scratch_.remove();
}

// No plain rename replaces a folder that has contents. Either way, the old one ends in the scratch folder.
void ZarrOutputFolder::replace() {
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
