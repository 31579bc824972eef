#include "app/formats/streaming/pyramid_cache.hpp"

#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/streaming/pyramid_file.hpp"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QStorageInfo>

namespace voxray {
namespace {

/// The same for one field of one file, however that changes.
QString subjectOf(const PyramidRequest& request) {
    const VolumeInfo& info = request.field.volume.info;
    QString text = pathsIn(info.files).front() + ' ' + request.reading;
    for (const int number :
         {request.field.field.channel, request.field.field.timepoint, static_cast<int>(request.thinning)})
        text += ' ' + QString::number(number);
    return digestOf(text);
}

QString stateOf(const PyramidRequest& request, const Progress& progress) {
    const VolumeInfo& info = request.field.volume.info;
    QString text = stampOfFiles(pathsIn(info.files), progress);
    for (const double number : {info.rescale.slope, info.rescale.intercept})
        text += ' ' + QString::number(number, 'g', 17);
    for (const int number : {pyramidFileVersion, static_cast<int>(info.type), info.channels, info.timepoints})
        text += ' ' + QString::number(number);
    for (const PyramidLevel& level : levelsToBuild(info))
        text += QString(" %1x%2x%3").arg(level.size.x).arg(level.size.y).arg(level.size.z);
    return digestOf(text);
}

/// The oldest first. Among them is what a killed build may have left.
QFileInfoList entriesOf(const QDir& folder) {
    return folder.entryInfoList(QDir::Files | QDir::Hidden, QDir::Time | QDir::Reversed);
}

std::int64_t bytesIn(const QDir& folder) {
    std::int64_t bytes = 0;
    for (const QFileInfo& entry : entriesOf(folder)) bytes += entry.size();
    return bytes;
}

void shrinkTo(const QDir& folder, std::int64_t bytes) {
    std::int64_t surplus = bytesIn(folder) - bytes;
    for (const QFileInfo& entry : entriesOf(folder))
        if (surplus > 0 && QFile::remove(entry.filePath())) surplus -= entry.size();
}

} // namespace

CachedPyramid cachedPyramid(const PyramidRequest& request, const Allowance& allowance, const Progress& progress) {
    const VolumeInfo& info = request.field.volume.info;
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/voxray/pyramids");
    QDir().mkpath(folder.path());
    const QString subject = subjectOf(request);
    const QString path = folder.filePath(subject + '-' + stateOf(request, progress) + ".pyramid");
    const std::size_t overview = overviewVoxelsFor(info, allowance.memoryBytes);
    if (std::optional<CachedPyramid> found = readPyramidFile(path, info)) {
        QFile used(path);
        if (used.open(QIODevice::ReadOnly)) used.setFileTime(QDateTime::currentDateTime(), QFile::FileModificationTime);
        return std::move(*found);
    }
    for (const QFileInfo& outdated : folder.entryInfoList({subject + "-*.pyramid"}))
        if (outdated.filePath() != path) QFile::remove(outdated.filePath()); // another process may just have built it

    const std::int64_t half = (QStorageInfo(folder).bytesAvailable() + bytesIn(folder)) / 2;
    const std::int64_t room = QFileInfo(folder.path()).isWritable() ? allowance.cacheBytes.value_or(half) : 0;
    const std::vector<PyramidLevel> levels = levelsToBuild(info);
    for (std::size_t first = request.wantsCopy ? 0 : 1; first < levels.size(); ++first) {
        if (const std::int64_t bytes = mostBytesInPyramidFile(info, first); bytes <= room) {
            shrinkTo(folder, room - bytes);
            return writePyramidFile(path, request, first, progress);
        }
        if (describeLevel(info, levels[first]).voxelCount() <= overview) break;
    }
    return {pyramidInMemory(request.field, request.thinning, overview, MemoryShares(allowance.memoryBytes).overviews,
                            progress)};
}

} // namespace voxray
