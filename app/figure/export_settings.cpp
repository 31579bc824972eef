#include "app/figure/figure.hpp"
#include "app/project/settings/declare.hpp"

namespace voxray {

using OfExport = Declare<ExportOptions>;

const Settings<ExportOptions>& pictureSettings() {
    const glm::ivec2 usual = ExportOptions{}.size;
    static const Settings<ExportOptions> all{
        OfExport::member(PART(size), {.name = "size",
                                      .valueName = "WxH",
                                      .bounds = {1, maxPictureSide},
                                      .help = QString("in pixels, up to %1 a side").arg(maxPictureSide),
                                      .otherwise = QString("%1x%2").arg(usual.x).arg(usual.y)})};
    return all;
}

const Settings<ExportOptions>& exportSettings() {
    static const Settings<ExportOptions> all{
        OfExport::member(
            PART(antialias),
            {.name = "antialias", .bounds = {1, maxAntialias}, .help = "make each pixel from N by N rays"}),
        OfExport::member(PART(dotsPerInch), {.name = "dpi",
                                             .valueName = "DPI",
                                             .bounds = {1, 20000},
                                             .help = "the resolution that the picture states"}),
        OfExport::member(
            PART(trims),
            {.name = "trim", .help = "crop the picture, and each of its views, to what shows", .excludes = "movie"}),
        OfExport::member(PART(leavesSceneOut),
                         {.name = "no-scene", .help = "leave the scene out of the PNG", .excludes = "keep-paths"}),
        OfExport::member(
            PART(keepsPaths),
            {.name = "keep-paths",
             .help = "put the volumes' paths and all names in the PNG's scene; they can tell who a patient is"}),
        OfExport::member(PART(movie), {.name = "movie",
                                       .choices = {"turntable", "slices", "time", "keyframes"},
                                       .help = "%1; OUT is an .mp4, or a .png that stands for numbered frames"}),
        OfExport::member(
            PART(framesPerSecond),
            {.name = "fps", .valueName = "RATE", .bounds = {0.1, 240}, .help = "a movie's frames a second"})};
    return all;
}

const Settings<ExportOptions>& frameSettings() {
    static const Settings<ExportOptions> all{
        OfExport::member(PART(frames), {.name = "frames",
                                        .bounds = {1, 100000},
                                        .help = "of a movie, or of the benchmark's turn",
                                        .otherwise = "what suits the movie, or 36"})};
    return all;
}

} // namespace voxray
