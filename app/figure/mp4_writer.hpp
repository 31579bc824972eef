#pragma once

#include "app/formats/writers/output_file.hpp"
#include "app/formats/writers/scratch_folder.hpp"

#include <QImage>
#include <QProcess>

#include <glm/vec2.hpp>

namespace voxray {

/// Pipes frames to ffmpeg. The file appears, whole, only with `finish`. All throw `Error`, which names it and the
/// cause.
class Mp4Writer {
public:
    Mp4Writer(QString path, glm::ivec2 size, double framesPerSecond);
    Mp4Writer(const Mp4Writer&) = delete;
    Mp4Writer& operator=(const Mp4Writer&) = delete;
    ~Mp4Writer();

    /// 8-bit RGBA, of that size.
    void add(const QImage& frame);
    void finish();

    static bool isAvailable();

private:
    [[noreturn]] void fail(const QString& cause) const;
    [[noreturn]] void failWithLog();

    QString path_;
    std::optional<OutputFile> file_;
    std::optional<ScratchFolder> folder_; ///< for ffmpeg, which needs a file that it can open twice
    QProcess ffmpeg_;
};

} // namespace voxray
