#include "app/figure/figure.hpp"

#include "app/figure/mp4_writer.hpp"
#include "app/figure/overlays.hpp"
#include "app/figure/picture_queue.hpp"
#include "app/formats/cluster/checkpointed_job.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/scene_file/picture_scene.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "app/project/sources/input_files.hpp"
#include "app/project/views.hpp"

#include <QFileInfo>

namespace voxray {
namespace {

bool namesMp4(const QString& path) {
    return path.endsWith(".mp4", Qt::CaseInsensitive);
}

QRect rectOf(const PaneCell& cell, glm::ivec2 cells, glm::ivec2 size) {
    const glm::ivec2 first = size * cell.first / cells, end = size * cell.end / cells;
    return {first.x, first.y, end.x - first.x, end.y - first.y};
}

/// Draws pictures, and writes them meanwhile.
class Stills {
public:
    void add(ViewRenderer& renderer, const Project& project, const ExportOptions& options, const QString& path,
             const Progress& progress) {
        PictureFile file{.path = path};
        try {
            file.picture = renderFigure(renderer, project, options, stage(progress, 0, 0.9));
            report(progress, 0.9);
            if (!options.leavesSceneOut && path.endsWith(".png", Qt::CaseInsensitive))
                addScene(file, project, options, stage(progress, 0.9, 1));
        } catch (...) {
            finish(); // an earlier picture's failure comes first
            throw;
        }
        queue_.add(std::move(file));
    }

    void finish() { queue_.finish(); }
    Notices notices() const { return anonymous_.notices(); }

private:
    void addScene(PictureFile& file, const Project& project, const ExportOptions& options, const Progress& progress) {
        if (options.keepsPaths) {
            file.scene = sceneText(project, file.path);
            return;
        }
        const AnonymousScene scene = anonymous_.sceneFor(project, file.path, progress);
        file.scene = scene.json;
        file.whenWritten = [this, scene, path = file.path] { anonymous_.remember(scene, path); };
    }

    AnonymousPictures anonymous_;
    PictureQueue queue_; ///< last, since its jobs use the rest
};

int frameCountOf(const Project& project, const ExportOptions& options) {
    return options.frames.value_or(naturalFrameCount(project, *options.movie, options.framesPerSecond));
}

/// One count for all frames, since grain that came and went would flicker. 0 if none of those tried needs one.
int samplesForMovie(ViewRenderer& renderer, const Project& project, MovieKind kind, int frames, glm::ivec2 size) {
    int most = 0;
    for (int frame = 0; frame < frames; frame += divideRoundingUp(frames, 8)) {
        const Project shown = projectAtFrame(project, kind, frame, frames);
        if (shown.rendering.mode == Mode::Cinematic && shown.rendering.cinematic.samples == 0 &&
            std::ranges::count(cellsOf(shown), Pane::Volume, &PaneCell::pane) > 0)
            most = std::max(most,
                            renderer.samplesFor(renderer.cleaned(sceneOf(shown, viewOf(shown, Pane::Volume))), size));
    }
    return most;
}

class Movie {
public:
    Movie(ViewRenderer& renderer, const Project& project, MovieKind kind, const ExportOptions& options, QString path)
        : renderer_(renderer), project_(project), kind_(kind), options_(options), path_(std::move(path)),
          frames_(frameCountOf(project, options)) {}

    void writeAlone(const Progress& progress) {
        std::optional<Mp4Writer> mp4;
        if (namesMp4(path_)) mp4.emplace(path_, options_.size, options_.framesPerSecond);
        for (int frame = 0; frame < frames_; ++frame) {
            const Progress part = partOf(progress, frame, frames_);
            if (mp4) {
                mp4->add(renderFigure(renderer_, projectAt(frame), options_, part));
            } else {
                stills_.add(renderer_, projectAt(frame), options_, numberedPath(path_, frame, frames_), part);
            }
        }
        mp4 ? mp4->finish() : stills_.finish();
    }

    /// An MP4's frames wait as PNGs, for the root rank to encode them in order.
    void writeTogether(Communicator communicator, const Progress& progress) {
        for (const Source* source : sourcesOf(project_))
            communicator.inputs += source->paths + pathsIn(source->volume.info.files);
        std::optional<Mp4Writer> mp4;
        if (namesMp4(path_) && communicator.isRoot()) mp4.emplace(path_, options_.size, options_.framesPerSecond);
        const CheckpointedJob job(communicator, path_, "frames");
        const auto pathOf = [&](std::size_t frame) {
            return numberedPath(namesMp4(path_) ? job.pathOf("frame.png") : path_, static_cast<int>(frame), frames_);
        };
        ExportOptions ofFrames = options_;
        ofFrames.leavesSceneOut = ofFrames.leavesSceneOut || namesMp4(path_);
        const auto write = [&](std::size_t frame, const Progress& part) {
            stills_.add(renderer_, projectAt(static_cast<int>(frame)), ofFrames, pathOf(frame), part);
            stills_.finish(); // before the job marks it as done
        };
        job.divide({"frame", static_cast<std::size_t>(frames_), write, pathOf}, progress);
        for (int frame = 0; mp4 && frame < frames_; ++frame) {
            const QImage picture = QImage(pathOf(frame)).convertToFormat(QImage::Format_RGBA8888);
            if (picture.isNull())
                throw Error(pathOf(frame).toStdString() + ": it cannot be read; remove it, and run this again");
            mp4->add(picture);
        }
        if (mp4) mp4->finish();
        if (communicator.isRoot()) job.remove();
    }

    Notices notices() const { return stills_.notices(); }

private:
    Project projectAt(int frame) {
        Project shown = projectAtFrame(project_, kind_, frame, frames_);
        if (!samples_) samples_ = samplesForMovie(renderer_, project_, kind_, frames_, options_.size);
        if (shown.rendering.mode == Mode::Cinematic && shown.rendering.cinematic.samples == 0)
            shown.rendering.cinematic.samples = *samples_;
        return shown;
    }

    ViewRenderer& renderer_;
    const Project& project_;
    MovieKind kind_;
    const ExportOptions& options_;
    QString path_;
    int frames_;
    std::optional<int> samples_;
    Stills stills_;
};

} // namespace

QImage renderFigure(ViewRenderer& renderer, const Project& project, const ExportOptions& options,
                    const Progress& progress) {
    const std::vector<PaneCell> panes = cellsOf(project);
    const bool isDivided = panes.size() > 1;
    const glm::ivec2 size = options.size, cells = panes.back().end;
    if (size.x < cells.x || size.y < cells.y)
        throw Error(
            QString("these views need a picture of at least %1x%2 pixels").arg(cells.x).arg(cells.y).toStdString());
    if ((project.views.layout == Layout::Curved || project.views.layout == Layout::Unrolled) &&
        !unrollingOf(project.views.curved.sweep))
        throw Error("there is no curve to unroll", Remedy::AddCurve);
    QImage figure = isDivided ? QImage(size.x, size.y, QImage::Format_RGBA8888) : QImage();
    if (isDivided && figure.isNull()) throw std::bad_alloc();

    const auto count = static_cast<int>(panes.size());
    for (int index = 0; index < count; ++index) {
        const Pane pane = panes[index].pane;
        const QRect rect = rectOf(panes[index], cells, size);
        const View view = viewOf(project, pane, static_cast<double>(rect.width()) / rect.height());
        const Progress part = partOf(progress, index, count);
        QImage picture = imageOf(renderer.picture(renderer.cleaned(sceneOf(project, view), part),
                                                  {rect.width(), rect.height()}, part, options.antialias));
        if (hasOverlays(project)) {
            QPainter painter(&picture);
            paintOverlays(painter, project, pane, picture.rect());
        }
        if (isDivided) {
            for (int row = 0; row < rect.height(); ++row)
                std::copy_n(picture.constScanLine(row), picture.bytesPerLine(),
                            figure.scanLine(rect.top() + row) + qsizetype{4} * rect.left());
        } else {
            figure = std::move(picture);
        }
    }
    const int dotsPerMetre = qRound(options.dotsPerInch / 0.0254);
    figure.setDotsPerMeterX(dotsPerMetre);
    figure.setDotsPerMeterY(dotsPerMetre);
    return figure;
}

std::optional<Notice> problemWithName(const QString& path, const ExportOptions& options) {
    if (namesPicture(path) || (options.movie && namesMp4(path))) return std::nullopt;
    if (options.movie) return "a movie's name must end in .mp4, or in .png for numbered frames";
    if (namesMp4(path)) return Notice("it is a movie's name", Remedy::ChooseMovie);
    return "a picture's name must end in .png, .jpg or .tif";
}

QStringList filesOfExport(const Project& project, const ExportOptions& options, const QString& path) {
    return options.movie && namesPicture(path) ? numberedPaths(path, frameCountOf(project, options))
                                               : QStringList{path};
}

Notices exportProject(ViewRenderer& renderer, const Project& project, const ExportOptions& options, const QString& path,
                      const Progress& progress, const Communicator& communicator) {
    const QFileInfo file(path);
    if (const std::optional<Notice> problem = problemWithName(path, options))
        throw Error(problem->about(path.toStdString()));
    if (project.rendering.background.a < 1 && (namesMp4(path) || file.suffix().startsWith('j', Qt::CaseInsensitive)))
        throw Error(path.toStdString() +
                    ": this format cannot be transparent; use PNG, or give the background a colour");
    const QStringList outputs = filesOfExport(project, options, path);
    requireSpared(communicator.inputs, outputs);
    requireSpared(project, outputs);
    if (!options.movie) {
        Stills still;
        still.add(renderer, project, options, path, progress);
        still.finish();
        return still.notices();
    }
    Movie movie(renderer, project, *options.movie, options, path);
    communicator.isCluster() ? movie.writeTogether(communicator, progress) : movie.writeAlone(progress);
    return movie.notices();
}

} // namespace voxray
