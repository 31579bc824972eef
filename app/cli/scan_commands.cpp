#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/formats/placement.hpp"
#include "app/options/device_from_options.hpp"
#include "app/scans/opened_scan.hpp"
#include "app/scans/scan_geometry.hpp"
#include "app/scans/scan_search.hpp"
#include "app/scans/simulation.hpp"
#include "compute/calculator/value.hpp"

#include <QFileInfo>

namespace voxray {
namespace {

/// A scan's folder or geometry file, named alone, brings its other files.
Options withFoundFiles(Options options) {
    const bool hasGeometry = !options.geometry.file.isEmpty() || options.geometry.isCircular();
    const std::optional<ScanFiles> found =
        options.files.size() == 1 && !hasGeometry ? findScan(options.files.front()) : std::nullopt;
    if (!found || (found->flags.isEmpty() && !QFileInfo(options.files.front()).isDir())) return options;
    options.files = found->projections;
    options.geometry.file = found->flags["geometry"];
    if (options.scan.flat.isEmpty() && !options.scan.whiteLevel) options.scan.flat = found->flags["flat"];
    if (options.scan.dark.isEmpty() && options.scan.whiteLevel != 0) options.scan.dark = found->flags["dark"];
    QStringList names;
    for (const QString& path :
         {found->projections.value(0), options.geometry.file, options.scan.flat, options.scan.dark})
        if (!path.isEmpty()) names.append(QFileInfo(path).fileName());
    printMessage("using " + names.join(", "));
    return options;
}

/// The projections that are to be made, with their place on the detector.
VolumeInfo picturesFor(const Options& options, const std::optional<GeometryFile>& file) {
    const std::optional<glm::ivec2> detector = options.projecting.detector ? options.projecting.detector
                                               : file                      ? file->detector
                                                                           : std::nullopt;
    if (!detector) throw UsageError("give the detector's size in pixels with --detector WxH");
    const std::optional<glm::dvec2> pixel = options.geometry.pixel;
    if (!pixel && (!file || file->isInDetectorMm))
        throw UsageError("this geometry needs the size of the detector's pixels; give it with --pixel");
    VolumeInfo pictures{
        .size = {*detector, file ? static_cast<int>(viewsFor(*file, {}).size()) : options.projecting.views}};
    if (!pixel) return pictures;
    pictures.unit = "mm";
    pictures.worldFromVoxel = alignedGrid({*pixel, 1});
    pictures.worldFromVoxel[3] =
        glm::dvec4(options.geometry.detectorOrigin.value_or(-glm::dvec2(pictures.centre())), 0, 1);
    return pictures;
}

bool showMatter(const Volume& radiographs) {
    const auto isMatter = [](float integral) { return std::isfinite(integral) && integral != 0; };
    for (int view = 0; view < radiographs.info.size.z; ++view)
        if (std::ranges::any_of(pixelsOf(radiographs, view), isMatter)) return true;
    return false;
}

} // namespace

void runReconstruct(const Options& options) {
    requireVolumeName(options);
    QStringList told;
    const auto tell = [&](const CentredScan& scan, const Reconstruction& how, const QStringList& warnings) {
        const Orbit& orbit = scan.orbit;
        for (const QString& warning : warnings)
            if (!told.contains(warning)) printMessage("warning: " + warning);
        told = warnings;
        if (scan.hasFoundCentre)
            printMessage("the centre of rotation is at column " + QString::number(orbit.axisColumn(), 'f', 2));
        printMessage(QString::fromStdString(describeOrbit(orbit) + "; into " + describeGrid(inMillimetres(how.grid))));
    };
    Options found = withFoundFiles(options);
    found.team.inputs << found.files << found.geometry.file << found.scan.flat << found.scan.dark;
    std::optional<Piecework> pieces;
    const auto folderForSlabs = [&](const Team& team) -> const Piecework& {
        found.team = team; // it knows all of the projections' files
        return pieces.emplace(team, options.output, "slabs");
    };
    const Volume volume =
        reconstructScan(found, deviceSupplyFor(options.compute), TerminalProgress("Reconstructing").callback(),
                        {.planned = tell, .pieces = folderForSlabs});
    writeOutputVolume(volume, found);
    if (pieces && options.team.leads()) pieces->remove();
}

void runProject(const Options& options) {
    requireVolumeName(options);
    const std::optional<GeometryFile> file = geometryFileOf(options.geometry);
    const VolumeInfo pictures = picturesFor(options, file);
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Volume volume = inputVolume(options, device);
    if (volume.info.fieldCount() > 1)
        printWarning(options.files.value(0), "only its first channel and timepoint are projected");
    const Layer layer = inMillimetres(Layer{.field = fieldOf(volume)});

    GeometryOptions placed = options.geometry;
    if (!file && !placed.isocentre) placed.isocentre = layer.placed().centre();
    QStringList warnings;
    const Geometry geometry = geometryFor(placed, file, pictures, warnings);
    for (const QString& warning : warnings) printMessage("warning: " + warning);

    const ProjectingOptions& asked = options.projecting;
    const bool isHounsfield = asked.isHounsfield.value_or(isTakenForHounsfield(layer.field->summary));
    if (isHounsfield && !asked.isHounsfield)
        printMessage(QString("the values are taken for Hounsfield units, with water at %1/mm").arg(asked.waterPerMm));
    if (!isHounsfield && !asked.isHounsfield && layer.field->summary.range.high > 10)
        printMessage(
            "warning: the values are taken for attenuation in 1/mm, but are far too high for that; see --values");
    const Radiography how{pictures.size, isHounsfield ? std::optional(asked.waterPerMm) : std::nullopt,
                          asked.stepInVoxels, 0, options.compute.render.tracer};
    Volume radiographs = radiographsOf(device(), layer, geometry, how, TerminalProgress("Projecting").callback());
    radiographs.info.worldFromVoxel = pictures.worldFromVoxel;
    radiographs.info.unit = pictures.unit;
    if (!showMatter(radiographs))
        printMessage("warning: no ray meets any matter; check that the volume lies where the geometry looks");
    writeOutputVolume(radiographs, options);
    if (!asked.savedGeometry.isEmpty()) writeGeometry(geometry, asked.savedGeometry);
}

} // namespace voxray
