#pragma once

#include "app/formats/teamwork/team.hpp"
#include "render/movie.hpp"
#include "render/renderer.hpp"

#include <QImage>

namespace voxray {

/// How a scene becomes a file.
struct ExportOptions {
    glm::ivec2 size{1280, 960};
    int antialias = 1;
    double dotsPerInch = 300;
    bool leavesSceneOut = false;
    bool keepsPaths = false; ///< and names; else a PNG has only a fingerprint of each volume
    std::optional<MovieKind> movie;
    std::optional<int> frames; ///< else as many as suit the movie
    double framesPerSecond = 30;
};

/// The panes of the scene's layout, with their overlays. Needs a `QGuiApplication` if there are any of those.
QImage renderFigure(Renderer& renderer, const Scene& scene, const ExportOptions& options,
                    const Progress& progress = {});

/// Says what is wrong with that name for such an export, or nothing.
QString problemWithName(const QString& path, const ExportOptions& options);

/// The one file that such an export writes, or its numbered frames.
QStringList filesOfExport(const Scene& scene, const ExportOptions& options, const QString& path);

/// Writes a picture, an MP4, or a movie's frames as NAME_0001.png and so on. Throws `Error`, which names the cause.
/// It replaces none of the scene's files or the team's inputs. A team divides a movie's frames. Returns what the user
/// should know.
QStringList exportScene(Renderer& renderer, const Scene& scene, const ExportOptions& options, const QString& path,
                        const Progress& progress = {}, const Team& team = {});

} // namespace voxray
