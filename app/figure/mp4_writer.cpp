#include "app/figure/mp4_writer.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/writers/file_system.hpp"

#include <QStandardPaths>
#include <QtEndian>

namespace voxray {
namespace {

/// Whether its boxes, each a length and a type, fill it exactly and include the index of the frames. ffmpeg can end
/// with status 0 when the disk is full.
bool isWholeMp4(QFile& file) {
    bool hasIndex = false;
    for (qint64 at = 0; at < file.size();) {
        const QByteArray header = file.seek(at) ? file.read(16).leftJustified(16, '\0') : QByteArray(16, '\0');
        qint64 length = qFromBigEndian<quint32>(header.constData());
        if (length == 1) length = qFromBigEndian<qint64>(header.constData() + 8);
        if (length < 8 || length > file.size() - at) return false;
        hasIndex = hasIndex || header.sliced(4, 4) == "moov";
        at += length;
    }
    return hasIndex && file.seek(0);
}

} // namespace

bool Mp4Writer::isAvailable() {
    return !QStandardPaths::findExecutable("ffmpeg").isEmpty();
}

Mp4Writer::Mp4Writer(QString path, glm::ivec2 size, double framesPerSecond) : path_(std::move(path)) {
    if (!isAvailable()) fail("an MP4 needs ffmpeg; install it, or name a .png for numbered frames");
    blaming(path_, [&] {
        file_.emplace(path_);
        folder_.emplace(resolvedPath(path_));
    });
    // Players want H.264 with halved chroma, which needs even sides. They assume BT.709, and ffmpeg would take BT.601.
    const QString arguments =
        "-v error -xerror -f rawvideo -pix_fmt rgba -s %1x%2 -r %3 -i - "
        "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709 -colorspace bt709 "
        "-color_primaries bt709 -color_trc bt709 -pix_fmt yuv420p -crf 17 -movflags +faststart movie.mp4";
    ffmpeg_.setWorkingDirectory(folder_->path());
    ffmpeg_.start(QStandardPaths::findExecutable("ffmpeg"),
                  arguments.arg(size.x).arg(size.y).arg(framesPerSecond).split(' '));
    if (!ffmpeg_.waitForStarted()) fail("cannot start ffmpeg: " + ffmpeg_.errorString());
}

Mp4Writer::~Mp4Writer() {
    ffmpeg_.kill();
    ffmpeg_.waitForFinished();
}

void Mp4Writer::fail(const QString& cause) const {
    throw Error((path_ + ": " + cause).toStdString());
}

void Mp4Writer::failWithLog() {
    ffmpeg_.waitForFinished();
    const QString cause = QString::fromLocal8Bit(ffmpeg_.readAllStandardError()).section('\n', 0, 0);
    fail("ffmpeg failed: " +
         (cause.isEmpty() ? "it left the movie unfinished; see whether the drive has room" : cause));
}

void Mp4Writer::add(const QImage& frame) {
    if (ffmpeg_.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes()) < 0) failWithLog();
    while (ffmpeg_.bytesToWrite() > 0)
        if (!ffmpeg_.waitForBytesWritten(-1)) failWithLog();
}

void Mp4Writer::finish() {
    ffmpeg_.closeWriteChannel();
    ffmpeg_.waitForFinished(-1);
    if (ffmpeg_.exitStatus() != QProcess::NormalExit || ffmpeg_.exitCode() != 0) failWithLog();
    QFile movie(folder_->path() + "/movie.mp4");
    if (!movie.open(QIODevice::ReadOnly) || !isWholeMp4(movie)) failWithLog();
    blaming(path_, [&] {
        while (!movie.atEnd()) {
            const QByteArray piece = movie.read(1 << 20);
            if (piece.isEmpty()) throw notWritten(movie.errorString());
            file_->write(std::as_bytes(std::span(piece)));
        }
        file_->commit();
    });
}

} // namespace voxray
