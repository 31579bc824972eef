#include "app/project/operations/reformat.hpp"

#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/text.hpp"
#include "app/project/defaults/layers.hpp"
#include "app/project/files/flat_picture.hpp"
#include "app/project/files/mesh_file.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/files/surface_file.hpp"
#include "app/project/layers/colour.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/operations/convert.hpp"
#include "app/project/settings/declare.hpp"
#include "compute/surfaces/reformat.hpp"

namespace voxray {
namespace {

int timepointsOf(std::optional<int> frames, const VolumeInfo& volume, const SplineSurface& surface) {
    if (frames && (volume.timepoints > 1 || !surface.moves()))
        throw SettingError("frames", "it is for a surface that moves through a volume with one timepoint");
    return volume.timepoints > 1 ? volume.timepoints : frames.value_or(surface.counts.z);
}

SplineSurface readSurfaceAndWarn(const QString& path, Notices& notices) {
    Notices warnings;
    SplineSurface surface = readSurface(path, warnings);
    // Two points can only mean a straight line, so they get no warning.
    for (int axis = 0; axis < (surface.moves() ? 3 : 2); ++axis)
        if (const int degree = surface.degrees()[axis]; degree < surface.degree && degree > 1)
            warnings.push_back(noticeOf(QString("along %1 its %2 control points allow only degree %3")
                                            .arg("uvt"[axis])
                                            .arg(surface.counts[axis])
                                            .arg(degree)));
    for (const Notice& warning : warnings) notices.push_back(warning.about(path.toStdString()));
    return surface;
}

void writeFlatPictures(const Volume& flat, const Volume& volume, const ReformatRequest& request, Notices& notices) {
    const QString& path = request.output;
    const int count = flat.info.timepoints;
    if (flat.info.channels > 1 && !flat.info.isColour)
        notices.push_back(noticeOf(path + ": a picture shows only the first channel"));
    const std::optional<ValueRange>& range = request.options.range;
    const ValueRange window =
        range ? *range : windowOf(layerOf(volume, volume.info.isColour ? colourKind : valuesKind, 0));
    if (count > 1)
        requireSpared(request.volume.paths + QStringList{request.options.surface} + pathsIn(volume.info.files),
                      numberedPaths(path, count));
    for (int timepoint = 0; timepoint < count; ++timepoint)
        writePicture(pictureOf(flat, timepoint, window), count > 1 ? numberedPath(path, timepoint, count) : path);
}

} // namespace

const Settings<ReformatOptions>& reformatSettings() {
    using Of = Declare<ReformatOptions>;
    static const Settings<ReformatOptions> all{
        Of::member(PART(surface),
                   {.name = "surface", .type = SettingType::TextFile, .help = "the B-spline surface, as JSON"}),
        Of::member(PART(size), {.name = "size",
                                .valueName = "WxH",
                                .bounds = {1, 16384},
                                .help = "how many values of u and of v",
                                .otherwise = "about one for each voxel"}),
        Of::member(PART(thickness), {.name = "slab",
                                     .bounds = {.low = 0},
                                     .unit = Unit::World,
                                     .help = "the thickness along the normal, in world units"}),
        Of::member(
            PART(takesMaximum),
            {.name = "slab-mode",
             .type = SettingType::Choice,
             .choices = {"mean", "mip"},
             .help = "what a slab gives: mean (or average), mip"},
            [](bool isMaximum) { return isMaximum ? "mip" : "mean"; },
            [](const QJsonValue& value) {
                return choiceFrom(value.toString(), {"mean", "average", "mip"}) == 2;
            }),
        Of::member(PART(frames), {.name = "frames",
                                  .bounds = {1, 100000},
                                  .help = "of a surface that moves through a still volume",
                                  .otherwise = "one for each of its grids of points"}),
        Of::member(PART(range),
                   {.name = "range",
                    .type = SettingType::Vector,
                    .valueName = "LO,HI",
                    .help = "in a PNG, LO is black and HI white",
                    .otherwise = "chosen from the data"},
                   qOverload<const std::optional<ValueRange>&>(jsonOf),
                   [](const QJsonValue& value) {
                       const glm::dvec2 ends = Codec<glm::dvec2>::read(value, {});
                       if (ends.x >= ends.y) throw UsageError("expected LO to be below HI");
                       return ValueRange{ends.x, ends.y};
                   }),
        Of::member(PART(mesh), {.name = "mesh",
                                .type = SettingType::OutputFile,
                                .valueName = "OUT.ply",
                                .help = "write the surface too, with a vertex for each pixel; or OUT.stl"})};
    return all;
}

void writeReformatted(const ReformatRequest& request, const DeviceSupply& device, Notices& notices,
                      const Progress& progress) {
    const ReformatOptions& asked = request.options;
    if (!asked.mesh.isEmpty() && !namesMesh(asked.mesh))
        throw SettingError("mesh", "a mesh's name must end in .ply or .stl");
    const SplineSurface surface = readSurfaceAndWarn(asked.surface, notices);
    const Volume volume = openOneVolume(request.volume, device, notices, stage(progress, 0, 0.4));

    Workspace workspace(device(), precisionFor(volume.info.type), stage(progress, 0.4, 0.9));
    const glm::dvec2 lengths = lengthsOf(workspace, surface);
    const glm::dvec2 inVoxels = glm::ceil(lengths / volume.info.shortestEdge()) + 1.0;
    const Reformatting how{asked.size.value_or(glm::clamp(inVoxels, 2.0, 4096.0)), asked.thickness, asked.takesMaximum,
                           timepointsOf(asked.frames, volume.info, surface), lengths};
    if (!request.output.isEmpty()) {
        const Volume flat = reformatted(workspace, volume, surface, how);
        for (const Notice& warning : workspace.warnings())
            notices.push_back(warning.about(asked.surface.toStdString()));
        if (request.output.endsWith(".png", Qt::CaseInsensitive)) {
            writeFlatPictures(flat, volume, request, notices);
        } else {
            notices = notices + writeConverted(flat, {}, request.output, stage(progress, 0.9, 1));
        }
    }
    const int meshes = asked.mesh.isEmpty() ? 0 : surface.moves() ? how.timepoints : 1;
    for (int index = 0; index < meshes; ++index)
        writeMesh(tessellated(workspace, surface, how.size, parameterOfTimepoint(index, meshes)),
                  meshes > 1 ? numberedPath(asked.mesh, index, meshes) : asked.mesh, volume.info.unit);
}

} // namespace voxray
