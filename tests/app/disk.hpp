#pragma once

#include <QDirIterator>
#include <QMap>

#include <csignal>
#include <sys/resource.h>

namespace voxray {

/// While it lives, no file of this process or its children grows past that many bytes.
class FullDisk {
public:
    explicit FullDisk(qsizetype room) {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &usual_);
        const rlimit limit{static_cast<rlim_t>(room), usual_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &usual_); }

private:
    rlimit usual_{};
};

/// All files and folders in a folder, hidden ones too, with their bytes.
inline QMap<QString, QByteArray> treeOf(const QString& folder) {
    QMap<QString, QByteArray> tree;
    QDirIterator entries(folder, QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
    while (entries.hasNext()) {
        QFile file(entries.next());
        tree[QDir(folder).relativeFilePath(file.fileName())] = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    }
    return tree;
}

} // namespace voxray
