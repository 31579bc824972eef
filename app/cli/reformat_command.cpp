#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/figure/flat_picture.hpp"
#include "app/files/mesh_file.hpp"
#include "app/files/picture_file.hpp"
#include "app/files/surface_file.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/options/device_from_options.hpp"
#include "compute/surfaces/reformat.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/defaults/layers.hpp"

namespace voxray {
namespace {

void requireReformatNames(const Options& options) {
    const ReformatOptions& reformat = options.reformat;
    if (reformat.surface.isEmpty()) throw UsageError("name the surface's file with --surface");
    if (!reformat.mesh.isEmpty() && !namesMesh(reformat.mesh))
        throw UsageError("--mesh: a mesh's name must end in .ply or .stl");
    if (options.output.isEmpty() ? reformat.mesh.isEmpty() : !options.output.endsWith(".png", Qt::CaseInsensitive))
        requireVolumeName(options, {".png"});
}

int timepointsOf(const Options& options, const VolumeInfo& volume, const SplineSurface& surface) {
    const std::optional<int> frames = options.picture.frames;
    if (frames && (volume.timepoints > 1 || !surface.moves()))
        throw UsageError("--frames is for a surface that moves through a volume with one timepoint");
    return volume.timepoints > 1 ? volume.timepoints : frames.value_or(surface.counts.z);
}

/// Two points can only mean a straight line, so they get no warning.
void warnOfLowerDegrees(const QString& path, const SplineSurface& surface) {
    for (int axis = 0; axis < (surface.moves() ? 3 : 2); ++axis)
        if (const int degree = surface.degrees()[axis]; degree < surface.degree && degree > 1)
            printWarning(path, QString("along %1 its %2 control points allow only degree %3")
                                   .arg("uvt"[axis])
                                   .arg(surface.counts[axis])
                                   .arg(degree)
                                   .toStdString());
}

void writePictures(const Volume& flat, const Volume& volume, const Options& options) {
    if (flat.info.channels > 1 && !flat.info.isColour)
        printWarning(options.output, "a picture shows only the first channel");
    const LayerKind kind = volume.info.isColour ? LayerKind::Colour : LayerKind::Values;
    const ValueRange window = options.reformat.range ? *options.reformat.range : windowOf(layerOf(volume, kind, 0));
    if (flat.info.timepoints > 1)
        requireSpared(options.team.inputs + pathsIn(volume.info.files),
                      numberedPaths(options.output, flat.info.timepoints));
    for (int timepoint = 0; timepoint < flat.info.timepoints; ++timepoint)
        writePicture(pictureOf(flat, timepoint, window),
                     flat.info.timepoints > 1 ? numberedPath(options.output, timepoint, flat.info.timepoints)
                                              : options.output);
}

} // namespace

void runReformat(const Options& options) {
    requireReformatNames(options);
    const ReformatOptions& asked = options.reformat;
    Notices warnings;
    const SplineSurface surface = readSurface(asked.surface, warnings);
    for (const Notice& warning : warnings) printWarning(asked.surface, warning.worded());
    warnOfLowerDegrees(asked.surface, surface);
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Volume volume = inputVolume(options, device);

    TerminalProgress progress("Sampling");
    Workspace workspace(device(), precisionFor(volume.info.type), progress.callback());
    const glm::dvec2 lengths = lengthsOf(workspace, surface);
    const glm::dvec2 inVoxels = glm::ceil(lengths / volume.info.shortestEdge()) + 1.0;
    const Reformatting how{asked.size.value_or(glm::clamp(inVoxels, 2.0, 4096.0)), asked.thickness, asked.takesMaximum,
                           timepointsOf(options, volume.info, surface), lengths};
    if (!options.output.isEmpty()) {
        const Volume flat = reformatted(workspace, volume, surface, how);
        for (const Notice& warning : workspace.warnings()) printWarning(asked.surface, warning.worded());
        options.output.endsWith(".png", Qt::CaseInsensitive) ? writePictures(flat, volume, options)
                                                             : writeOutputVolume(flat, options);
    }
    const int meshes = asked.mesh.isEmpty() ? 0 : surface.moves() ? how.timepoints : 1;
    for (int index = 0; index < meshes; ++index)
        writeMesh(tessellated(workspace, surface, how.size, parameterOfTimepoint(index, meshes)),
                  meshes > 1 ? numberedPath(asked.mesh, index, meshes) : asked.mesh, volume.info.unit);
}

} // namespace voxray
