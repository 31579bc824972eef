#include "app/formats/store/file_system_store.hpp"

#include "compute/error.hpp"

#include <QDateTime>
#include <QDirIterator>

#ifdef Q_OS_LINUX
#include <cerrno>
#include <sys/stat.h>
#endif

namespace voxray {
namespace {

class LocalFileReader final : public RangeReader {
public:
    explicit LocalFileReader(const QString& path) : file_(path) {
        if (!file_.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) throw failure();
    }

    std::int64_t size() const override { return file_.size(); }

    std::size_t read(std::int64_t offset, std::span<std::byte> into) override {
        if (offset != file_.pos() && !file_.seek(offset)) throw failure();
        const qint64 count = file_.read(reinterpret_cast<char*>(into.data()), std::ssize(into));
        if (count < 0) throw failure();
        return count;
    }

private:
    Error failure() const {
        return Error{"cannot be read (" + file_.errorString().toStdString() + "); check its permissions and its drive"};
    }

    QFile file_;
};

EntryKind kindOfEntry(const QFileInfo& entry) {
    if (entry.isDir()) return EntryKind::Folder;
    if (entry.isFile()) return EntryKind::File;
    if (entry.exists()) return EntryKind::Special;
    return entry.isSymLink() ? EntryKind::Unreachable : EntryKind::Absent;
}

class FileSystemStore final : public Store {
public:
    FileState stateOf(const QString& key) const override {
#ifdef Q_OS_LINUX
        // Qt's times have only milliseconds, and take longer than reading a brick.
        const QByteArray path = QFile::encodeName(key);
        struct stat status {};
        if (path.contains('\0')) return {};
        if (lstat(path.constData(), &status) != 0)
            return {errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG ? EntryKind::Absent
                                                                                 : EntryKind::Unreachable};
        if (S_ISLNK(status.st_mode) && stat(path.constData(), &status) != 0) return {EntryKind::Unreachable};
        const auto timeOf = [](const timespec& time) {
            return FileTime(static_cast<std::uint64_t>(time.tv_sec) * std::nano::den + time.tv_nsec);
        };
        const EntryKind kind = S_ISREG(status.st_mode)   ? EntryKind::File
                               : S_ISDIR(status.st_mode) ? EntryKind::Folder
                                                         : EntryKind::Special;
        return {kind, status.st_size, timeOf(status.st_mtim), timeOf(status.st_ctim)};
#else
        const QFileInfo entry(key);
        if (!entry.exists()) return {kindOfEntry(entry)};
        return {kindOfEntry(entry), entry.size(), std::chrono::milliseconds(entry.lastModified().toMSecsSinceEpoch()),
                std::chrono::milliseconds(entry.metadataChangeTime().toMSecsSinceEpoch())};
#endif
    }

    std::unique_ptr<RangeReader> open(const QString& key) const override {
        return std::make_unique<LocalFileReader>(key);
    }

    bool list(const QString& folderKey, const EntryVisitor& visit) const override {
        if (const QFileInfo folder(folderKey); !folder.isDir() || !folder.isReadable()) return false;
        const QDir::Filters everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
        for (QDirIterator entries(folderKey, everything); entries.hasNext();) {
            const QFileInfo entry = entries.nextFileInfo();
            if (!visit({entry.fileName(), kindOfEntry(entry), entry.isSymLink()})) break;
        }
        return true;
    }

    QString addressOf(const QString& key) const override {
        return QFileInfo(key).absoluteFilePath();
    }
    QString absoluteKey(const QString& key) const override {
        return QDir::cleanPath(addressOf(key));
    }
    QString canonicalKey(const QString& key) const override {
        return QFileInfo(key).canonicalFilePath();
    }
    /// Not cleaned, since ".." after a link is not the folder that holds the link.
    std::optional<QString> localPathOf(const QString& key) const override {
        return QDir().absoluteFilePath(key);
    }
};

} // namespace

std::shared_ptr<Store> fileSystemStore() {
    return std::make_shared<FileSystemStore>();
}

} // namespace voxray
