#include "app/formats/writers/file_system.hpp"

#include "app/formats/writers/output_file.hpp"

#include <QDir>

#include <filesystem>

#ifdef Q_OS_LINUX
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#endif

namespace voxray {

QString resolvedPath(const QString& path) {
    namespace fs = std::filesystem;
    constexpr int mostLinks = 40;
    std::error_code error;
    fs::path resolved = fs::absolute(path.toStdU16String(), error);
    for (int links = 0; links < mostLinks && fs::is_symlink(resolved, error); ++links)
        resolved = resolved.parent_path() / fs::read_symlink(resolved, error);
    const fs::path canonical = fs::weakly_canonical(resolved, error);
    return QDir::cleanPath(QString::fromStdU16String((error ? resolved : canonical).generic_u16string()));
}

void requireUnprotected(const QString& path) {
    const QFileInfo old(path);
    // The administrator may write to anything, but the mark still says what was meant.
    if (old.exists() && !(old.isWritable() &&
                          old.permissions().testAnyFlags(QFile::WriteOwner | QFile::WriteGroup | QFile::WriteOther)))
        throw Error("cannot write it: it is write-protected; choose another name, or permit writing to it");
}

// Failures pass: some drives have no permissions at all.
void copyPermissions(const QString& model, const QString& path) {
#ifdef Q_OS_LINUX
    const QByteArray from = QFile::encodeName(model), to = QFile::encodeName(path);
    struct stat old {};
    if (stat(from.constData(), &old) != 0) return;
    const bool keepsGroup = chown(to.constData(), old.st_uid, old.st_gid) == 0 ||
                            chown(to.constData(), static_cast<uid_t>(-1), old.st_gid) == 0;
    constexpr const char* accessList = "system.posix_acl_access";
    std::array<char, 4096> entries{};
    if (const ssize_t size = getxattr(from.constData(), accessList, entries.data(), entries.size()); size > 0) {
        setxattr(to.constData(), accessList, entries.data(), size, 0);
    } else {
        removexattr(to.constData(), accessList); // the folder's default
    }
    // Another group gets no more than everybody had.
    chmod(to.constData(), keepsGroup ? old.st_mode : old.st_mode & (~S_IRWXG | (old.st_mode & S_IRWXO) << 3));
#else
    if (QFileInfo::exists(model)) QFile::setPermissions(path, QFile::permissions(model));
#endif
}

bool makePrivateFolder(const QString& path) {
    constexpr QFile::Permissions ofOwner = QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner;
    const QFileInfo folder(path);
    if (!folder.exists() && folder.path() != path &&
        (QFileInfo::exists(folder.path()) || makePrivateFolder(folder.path())))
        QDir().mkdir(path, ofOwner);
    // Again, since the umask may have taken some.
    QFile::setPermissions(path, ofOwner);
    return QFileInfo(path).isDir();
}

QString pathOfHandle([[maybe_unused]] const QFileDevice& file) {
#ifdef Q_OS_LINUX
    return "/proc/self/fd/" + QString::number(file.handle());
#else
    return {};
#endif
}

// A failure is left for `syncFile` to find.
void startWriteback([[maybe_unused]] int handle) {
#ifdef Q_OS_LINUX
    sync_file_range(handle, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
}

void syncFile(QFileDevice& file) {
    if (!file.flush()) throw notWritten(qt_error_string());
#ifdef Q_OS_LINUX
    // Each close reports what a network drive held back, so a copy of the handle tells what the last would.
    if ((fsync(file.handle()) != 0 && errno != EINVAL) || close(dup(file.handle())) != 0)
        throw notWritten(qt_error_string());
#endif
}

void syncDrive([[maybe_unused]] const QString& path) {
#ifdef Q_OS_LINUX
    const int handle = open(QFile::encodeName(path).constData(), O_RDONLY | O_CLOEXEC);
    const int failure = handle >= 0 && syncfs(handle) == 0 ? 0 : errno;
    if (handle >= 0) close(handle);
    if (failure != 0) throw notWritten(qt_error_string(failure));
#endif
}

} // namespace voxray
