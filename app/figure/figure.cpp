#include "app/figure/figure.hpp"

#include "app/figure/mp4_writer.hpp"
#include "app/figure/overlays.hpp"
#include "app/files/picture_file.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/teamwork/piecework.hpp"
#include "app/scene/input_files.hpp"
#include "app/scene/picture_scene.hpp"
#include "app/scene/scene_file.hpp"
#include "render/panes.hpp"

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

void writeStill(Renderer& renderer, const Scene& scene, const ExportOptions& options, const QString& path,
                AnonymousPictures& anonymous, const Progress& progress) {
    const QImage picture = renderFigure(renderer, scene, options, stage(progress, 0, 0.9));
    report(progress, 0.9);
    if (options.leavesSceneOut || !path.endsWith(".png", Qt::CaseInsensitive)) return writePicture(picture, path);
    if (options.keepsPaths) return writePicture(picture, path, sceneText(scene, path));
    anonymous.write(picture, scene, path, stage(progress, 0.9, 1));
}

int frameCountOf(const Scene& scene, const ExportOptions& options) {
    return options.frames.value_or(naturalFrameCount(scene, *options.movie, options.framesPerSecond));
}

/// One count for all frames, since grain that came and went would flicker. 0 if none of those tried needs one.
int samplesForMovie(Renderer& renderer, const Scene& scene, MovieKind kind, int frames, glm::ivec2 size) {
    int most = 0;
    for (int frame = 0; frame < frames; frame += divideRoundingUp(frames, 8)) {
        const Scene shown = sceneOfFrame(scene, kind, frame, frames);
        if (shown.mode == Mode::Cinematic && shown.photography.samples == 0 &&
            std::ranges::count(cellsOf(shown), Pane::Volume, &PaneCell::pane) > 0)
            most = std::max(most, renderer.samplesFor(sceneOfPane(shown, Pane::Volume), size));
    }
    return most;
}

class Movie {
public:
    Movie(Renderer& renderer, const Scene& scene, MovieKind kind, const ExportOptions& options, QString path)
        : renderer_(renderer), scene_(scene), kind_(kind), options_(options), path_(std::move(path)),
          frames_(frameCountOf(scene, options)) {}

    void writeAlone(const Progress& progress) {
        std::optional<Mp4Writer> mp4;
        if (namesMp4(path_)) mp4.emplace(path_, options_.size, options_.framesPerSecond);
        for (int frame = 0; frame < frames_; ++frame) {
            const Progress part = partOf(progress, frame, frames_);
            if (mp4) {
                mp4->add(renderFigure(renderer_, sceneAt(frame), options_, part));
            } else {
                writeStill(renderer_, sceneAt(frame), options_, numberedPath(path_, frame, frames_), anonymous_, part);
            }
        }
        if (mp4) mp4->finish();
    }

    /// An MP4's frames wait as PNGs, for the leader to encode them in order.
    void writeTogether(Team team, const Progress& progress) {
        for (const Source* source : sourcesOf(scene_))
            team.inputs += source->paths + pathsIn(source->volume.info.files);
        std::optional<Mp4Writer> mp4;
        if (namesMp4(path_) && team.leads()) mp4.emplace(path_, options_.size, options_.framesPerSecond);
        const Piecework pieces(team, path_, "frames");
        const auto pathOf = [&](std::size_t frame) {
            return numberedPath(namesMp4(path_) ? pieces.pathOf("frame.png") : path_, static_cast<int>(frame), frames_);
        };
        ExportOptions ofFrames = options_;
        ofFrames.leavesSceneOut = ofFrames.leavesSceneOut || namesMp4(path_);
        const auto write = [&](std::size_t frame, const Progress& part) {
            writeStill(renderer_, sceneAt(static_cast<int>(frame)), ofFrames, pathOf(frame), anonymous_, part);
        };
        pieces.divide({"frame", static_cast<std::size_t>(frames_), write, pathOf}, progress);
        for (int frame = 0; mp4 && frame < frames_; ++frame) {
            const QImage picture = QImage(pathOf(frame)).convertToFormat(QImage::Format_RGBA8888);
            if (picture.isNull())
                throw Error(pathOf(frame).toStdString() + ": it cannot be read; remove it, and run this again");
            mp4->add(picture);
        }
        if (mp4) mp4->finish();
        if (team.leads()) pieces.remove();
    }

    QStringList notices() const { return anonymous_.notices(); }

private:
    Scene sceneAt(int frame) {
        Scene shown = sceneOfFrame(scene_, kind_, frame, frames_);
        if (!samples_) samples_ = samplesForMovie(renderer_, scene_, kind_, frames_, options_.size);
        if (shown.mode == Mode::Cinematic && shown.photography.samples == 0) shown.photography.samples = *samples_;
        return shown;
    }

    Renderer& renderer_;
    const Scene& scene_;
    MovieKind kind_;
    const ExportOptions& options_;
    QString path_;
    int frames_;
    std::optional<int> samples_;
    AnonymousPictures anonymous_;
};

} // namespace

QImage renderFigure(Renderer& renderer, const Scene& scene, const ExportOptions& options, const Progress& progress) {
    const std::vector<PaneCell> panes = cellsOf(scene);
    const bool isDivided = panes.size() > 1;
    const glm::ivec2 size = options.size, cells = panes.back().end;
    if (size.x < cells.x || size.y < cells.y)
        throw Error(
            QString("these views need a picture of at least %1x%2 pixels").arg(cells.x).arg(cells.y).toStdString());
    if ((scene.layout == Layout::Curved || scene.layout == Layout::Unrolled) && !unrollingOf(scene.curved.sweep))
        throw Error(
            "there is no curve to unroll; --curve needs at least two points that differ across --curve-direction");
    QImage figure = isDivided ? QImage(size.x, size.y, QImage::Format_RGBA8888) : QImage();
    if (isDivided && figure.isNull()) throw std::bad_alloc();

    const auto count = static_cast<int>(panes.size());
    for (int index = 0; index < count; ++index) {
        const Pane pane = panes[index].pane;
        const QRect rect = rectOf(panes[index], cells, size);
        const Scene drawn = sceneOfPane(scene, pane, static_cast<double>(rect.width()) / rect.height());
        QImage picture = imageOf(
            renderer.picture(drawn, {rect.width(), rect.height()}, partOf(progress, index, count), options.antialias));
        if (hasOverlays(scene)) {
            QPainter painter(&picture);
            paintOverlays(painter, scene, pane, picture.rect());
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

QString problemWithName(const QString& path, const ExportOptions& options) {
    if (namesPicture(path) || (options.movie && namesMp4(path))) return {};
    return options.movie    ? "a movie's name must end in .mp4, or in .png for numbered frames"
           : namesMp4(path) ? "say which movie to make, such as --movie turntable"
                            : "a picture's name must end in .png, .jpg or .tif";
}

QStringList filesOfExport(const Scene& scene, const ExportOptions& options, const QString& path) {
    return options.movie && namesPicture(path) ? numberedPaths(path, frameCountOf(scene, options)) : QStringList{path};
}

QStringList exportScene(Renderer& renderer, const Scene& scene, const ExportOptions& options, const QString& path,
                        const Progress& progress, const Team& team) {
    const QFileInfo file(path);
    if (const QString problem = problemWithName(path, options); !problem.isEmpty())
        throw Error((path + ": " + problem).toStdString());
    if (scene.background.a < 1 && (namesMp4(path) || file.suffix().startsWith('j', Qt::CaseInsensitive)))
        throw Error(path.toStdString() +
                    ": this format cannot be transparent; use PNG, or give the background a colour");
    const QStringList outputs = filesOfExport(scene, options, path);
    requireSpared(team.inputs, outputs);
    requireSpared(scene, outputs);
    if (!options.movie) {
        AnonymousPictures anonymous;
        writeStill(renderer, scene, options, path, anonymous, progress);
        return anonymous.notices();
    }
    Movie movie(renderer, scene, *options.movie, options, path);
    team.isCluster() ? movie.writeTogether(team, progress) : movie.writeAlone(progress);
    return movie.notices();
}

} // namespace voxray
