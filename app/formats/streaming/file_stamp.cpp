#include "app/formats/streaming/file_stamp.hpp"

#include "app/formats/streaming/file_watch.hpp"

#include <QCryptographicHash>
#include <QDirIterator>

namespace voxray {

QString digestOf(const QString& text) {
    return QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).first(8).toHex();
}

QString stampOfFiles(const QStringList& paths, const Progress& progress) {
    quint64 sum = 0; // since folders are listed in no fixed order
    const auto add = [&](const QFileInfo& file) {
        report(progress, 0);
        const FileState state = fileStateOf(file.filePath()).value_or(FileState{});
        const QString text =
            QString("%1 %2 %3 ").arg(state.size).arg(state.modified.count()).arg(state.changed.count());
        sum += digestOf(text + file.absoluteFilePath()).toULongLong(nullptr, 16);
    };
    for (const QString& path : paths) {
        if (path.isEmpty()) continue;
        if (!QFileInfo(path).isDir()) add(QFileInfo(path));
        for (QDirIterator files(path, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();)
            if (!files.next().mid(path.size()).contains(unfinishedMark)) add(files.fileInfo());
    }
    return QString::number(sum, 16);
}

QStringList pathsIn(const std::shared_ptr<const std::vector<std::string>>& files) {
    QStringList paths;
    if (files)
        for (const std::string& file : *files) paths.append(QFileInfo(QString::fromStdString(file)).absoluteFilePath());
    return paths;
}

} // namespace voxray
