#include "app/formats/cluster/checkpointed_job.hpp"

#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/text.hpp"
#include "app/formats/writers/file_system.hpp"
#include "app/formats/writers/output_file.hpp"
#include "compute/error.hpp"

namespace voxray {
namespace {

constexpr const char* jobFileName = "voxray-job";

} // namespace

CheckpointedJob::CheckpointedJob(Communicator communicator, const QString& outputPath, const QString& kind)
    : communicator_(std::move(communicator)) {
    if (!communicator_.isCluster()) {
        folder_ = temporary_.emplace(outputPath).path();
        return;
    }
    folder_ = QFileInfo(QDir::cleanPath(outputPath)).absoluteFilePath() + unfinishedMark + kind;
    if (communicator_.isRoot()) claim();
    communicator_.barrier();
    if (!QFile::exists(pathOf(jobFileName)))
        throw Error("not all ranks can see " + inQuotes(folder_) + "; write to a drive that their machines share");
}

void CheckpointedJob::claim() const {
    const QString job = digestOf(communicator_.job) + ' ' + stampOfFiles(communicator_.inputs);
    if (QFile old(pathOf(jobFileName)); old.open(QIODevice::ReadOnly)) {
        if (old.read(job.size() + 1) == job.toLatin1()) return;
        remove();
    }
    QDir().mkdir(folder_);
    if (!QDir(folder_).isEmpty()) throw Error(inQuotes(folder_) + " is in the way; remove it, or choose another name");
    note(jobFileName, job);
}

void CheckpointedJob::note(const QString& name, const QString& text) const {
    OutputFile file(pathOf(name));
    file.write(text);
    file.commit();
}

void CheckpointedJob::divide(const Task& task, const Progress& progress) const {
    for (std::size_t piece = communicator_.rank; piece < task.pieces; piece += communicator_.size) {
        const QString done = QString("%1-%2.done").arg(task.name).arg(piece);
        if (QFile::exists(pathOf(done)) && (!task.result || QFile::exists(task.result(piece)))) continue;
        task.make(piece, partOf(progress, piece, task.pieces));
        if (!communicator_.isCluster()) continue;
        syncDrive(folder_); // or a piece could count as done, and yet be lost with its machine's power
        note(done, {});
    }
    communicator_.barrier();
}

void CheckpointedJob::disown() const {
    if (communicator_.isCluster()) note(jobFileName, {});
}

void CheckpointedJob::keep() {
    if (temporary_) temporary_->keep();
}

void CheckpointedJob::remove() const {
    disown();
    // The job's file goes last, since only that tells whose the folder is.
    for (const QFileInfo& entry : QDir(folder_).entryInfoList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot))
        if (entry.fileName() != jobFileName)
            entry.isDir() ? QDir(entry.filePath()).removeRecursively() : QFile::remove(entry.filePath());
    QDir(folder_).removeRecursively();
}

} // namespace voxray
