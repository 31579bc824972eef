#include "app/scans/opened_scan.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/options/setting.hpp"
#include "app/scans/calibration.hpp"
#include "app/scans/scan_geometry.hpp"
#include "app/scans/slab_files.hpp"
#include "compute/ct/centre.hpp"

#include <future>

namespace voxray {
namespace {

Volume viewsOf(const StoredScan& stored, const QString& path, QStringList& warnings) {
    const VolumeInfo& info = stored.projections.info;
    if (info.size.z == 0) throw Error(path.toStdString() + ": its image_key marks no frame as a projection");
    for (const Notice& warning : info.warnings) warnings.append(path + ": " + QString::fromStdString(warning.worded()));
    return blaming(path, [&] { return asProjections(stored.projections); });
}

/// Takes another reading of the file's signs only if opposite rays clearly agree better with it.
void settleSigns(OpenedScan& opened, const std::vector<Geometry>& others, const Progress& progress) {
    Scan& scan = opened.scan;
    const Orbit orbit = orbitOf(scan.geometry, scan.detector());
    const Scan band = middleBandOf(scan, orbit, progress);
    const glm::dvec3 own = *scan.geometry.front() * glm::dvec4(orbit.centre, 1),
                     cropped = *band.geometry.front() * glm::dvec4(orbit.centre, 1);
    const glm::dvec2 shift = glm::dvec2(cropped - own) / own.z;
    double toBeat = 0.5 * mismatchOf(band);
    bool hasChanged = false;
    for (const Geometry& other : others) {
        const double mismatch = mismatchOf({band.projections, withPixelsShifted(other, shift), band.flat, band.dark});
        if (!(mismatch < toBeat)) continue;
        toBeat = mismatch;
        scan.geometry = other;
        hasChanged = true;
    }
    if (hasChanged)
        opened.warnings.append("the projections fit better with the other sign of the file's turn or axis offset, or "
                               "with the angles listed beside it, so that is used");
}

/// The standards leave open which way the angles count. In a cone, only one of the two ways fits.
void settleTurn(OpenedScan& opened, const Geometry& reversed, const Progress& progress) {
    Scan other = opened.scan;
    other.geometry = reversed;
    const std::optional<FoundCentre> ownFit = findCentre(opened.scan, stage(progress, 0, 0.5)),
                                     otherFit = findCentre(other, stage(progress, 0.5, 1));
    if (!ownFit || !otherFit || otherFit->mismatch >= 0.7 * ownFit->mismatch) return;
    opened.scan = std::move(other);
    opened.warnings.append("the projections fit better with the other sign of the file's angles, so that is used");
}

/// Each slab goes through all of the views.
Volume reconstructInSlabs(const Options& options, const Device& device, const Scan& scan, const Orbit& orbit,
                          Reconstruction how, const Progress& progress, const ScanHooks& hooks) {
    const VolumeInfo info = reconstructedInfo(how.grid);
    Team team = options.team;
    team.inputs += pathsIn(scan.projections.info.files);
    const qint64 depth = team.agreeOnLeast(slabsToReconstruct(device, info, team.size).front().size.z);
    const std::vector<VoxelBox> slabs = slabsOf(info, {}, info.voxelCount() / info.size.z * depth);
    const SlabMaker make = [&](const VoxelBox& slab, const Progress& part) {
        how.part = slab;
        return reconstruct(device, scan, orbit, how, part);
    };
    if (hooks.pieces) return slabsInFiles(info, slabs, make, hooks.pieces(team), progress);
    requireWithinLimit(static_cast<double>(info.fieldBytes()), options.input.allowance.memoryBytes,
                       "the reconstruction", "choose larger voxels, or write it to a file with `voxray reconstruct`");
    return slabsInMemory(info, slabs, make, progress);
}

} // namespace

OpenedScan openScan(const Options& options, const Progress& progress) {
    const OpenOptions input = watched(options.input, stage(progress, 0, 0.7));
    const auto openStored = [&](const QStringList& paths) {
        return paths.size() == 1 ? blaming(paths.front(), [&] { return openStoredScan(paths.front(), input); })
                                 : std::nullopt;
    };
    std::optional<StoredScan> stored = openStored(options.files);
    const bool usesOwnGeometry = stored && options.geometry.file.isEmpty();
    const std::optional<GeometryFile> file = usesOwnGeometry ? std::nullopt : geometryFileOf(options.geometry);
    const QStringList paths = options.files.isEmpty() && file ? file->projections : options.files;
    if (paths.isEmpty())
        throw UsageError(file ? "no projections were found beside " + options.geometry.file + "; name them"
                              : "name the projections' file or folder");
    OpenedScan opened{.suggestedGrid = file ? file->grid : std::nullopt, .lacksCentre = usesOwnGeometry};
    Scan& scan = opened.scan;
    scan.projections =
        stored ? viewsOf(*stored, paths.front(), opened.warnings) : openPictures(paths, input, opened.warnings);
    scan.geometry = usesOwnGeometry ? geometryOfStored(options.geometry, *stored, opened.warnings)
                                    : geometryFor(options.geometry, file, scan.projections.info, opened.warnings);
    calibrate(scan, options.scan, stored, file ? file->whiteLevel : std::nullopt, opened.warnings);
    if (file && !file->otherReadings.empty()) settleSigns(opened, file->otherReadings, stage(progress, 0.7, 1));
    if (usesOwnGeometry && !options.geometry.arcDegrees && !orbitOf(scan.geometry, scan.detector()).isParallel) {
        for (double& angle : stored->degrees) angle = -angle;
        QStringList told;
        settleTurn(opened, geometryOfStored(options.geometry, *stored, told), stage(progress, 0.7, 1));
    }
    return opened;
}

void skipBlankViews(OpenedScan& opened, const std::vector<int>& views) {
    if (2 * views.size() > opened.scan.geometry.size())
        throw Error("most projections have no values or no beam; if they are line integrals already, give no flat "
                    "picture or white level");
    for (const int view : views) opened.scan.geometry[view].reset();
    if (!views.empty()) opened.warnings.append(skippingOf(views, "no values or no beam"));
}

CentredScan centred(const OpenedScan& opened, const ScanOptions& options, const Scan* band, const Progress& progress) {
    const Scan& scan = opened.scan;
    CentredScan result{orbitOf(scan.geometry, scan.detector())};
    std::optional<double> column = options.centreColumn;
    if (options.findsCentre || (opened.lacksCentre && !column)) {
        const std::optional<FoundCentre> found =
            findCentre(band == nullptr || result.orbit.isParallel ? scan : *band, progress);
        if (!found && options.findsCentre)
            throw Error("no line is measured twice, so the centre of rotation cannot be found; give its column");
        result.hasFoundCentre = found && (options.findsCentre || found->mismatch < 0.5);
        if (result.hasFoundCentre) column = found->column;
        if (!result.hasFoundCentre)
            result.warnings.append(QString("the projections do not show their centre of rotation, so column %1 is "
                                           "taken; if that is wrong, give --centre")
                                       .arg(result.orbit.axisColumn()));
        else if (found->mismatch > 0.05)
            result.warnings.append("opposite rays agree poorly at every centre of rotation; check the arc, its "
                                   "direction and the distances");
    }
    if (column) result.orbit = orbitOf(withAxisAt(scan.geometry, result.orbit, *column), scan.detector());
    for (const Notice& warning : result.orbit.warnings)
        result.warnings.append(QString::fromStdString(warning.worded()));
    return result;
}

Reconstruction reconstructionFor(const Options& options, const OpenedScan& opened, const Orbit& orbit) {
    const ScanOptions& asked = options.scan;
    const bool isSized = asked.gridSize || asked.voxelSize;
    if (isSized && !asked.like.isEmpty()) throw UsageError("give --like, or --grid and --voxel, not both");
    const VolumeInfo grid = !asked.like.isEmpty() ? inMillimetres(openVolume(asked.like, {.staysOnDisk = true}).info)
                            : !isSized && opened.suggestedGrid ? *opened.suggestedGrid
                                                               : gridFor(orbit, asked.voxelSize, asked.gridSize);
    if (glm::distance(grid.centre(), orbit.centre) >
        grid.boundingRadius() + orbit.fieldRadius + std::max(-orbit.heights.low, orbit.heights.high))
        throw Error("the grid lies outside the scan's field of view; leave out --like, or give one in the scan's own "
                    "coordinates");
    return {grid, asked.filtering, !asked.leavesUnmasked, options.compute.render.tracer};
}

Options optionsOfScan(const QStringList& projections, const ScanFlags& flags) {
    Options options{.files = projections};
    for (auto flag = flags.begin(); flag != flags.end(); ++flag) {
        const auto setting = std::ranges::find_if(settings(), [&](const Setting& one) {
            return one.name == flag.key() && (one.group == SettingGroup::Scanner || one.group == SettingGroup::Scan);
        });
        try {
            if (setting == settings().end()) throw UsageError("a reconstruction has no such setting");
            setting->apply(options, *flag);
        } catch (const UsageError& error) {
            throw UsageError(flag.key().left(40) + ": " + error.what());
        }
    }
    return options;
}

Volume reconstructScan(const Options& options, const DeviceSupply& device, const Progress& progress,
                       const ScanHooks& hooks) {
    // A GPU's driver takes a good part of a second to start, in which the files can be opened.
    const std::shared_future<Device> opening = std::async(std::launch::async, device);
    OpenedScan opened = openScan(options, stage(progress, 0, 0.1));
    const Scan& scan = opened.scan;
    const auto skipBlanks = [&] { skipBlankViews(opened, blankViewsOf(scan, stage(progress, 0, 0.1))); };
    const auto attempt = [&] {
        const CentredScan aligned = centred(opened, options.scan, nullptr, stage(progress, 0.1, 0.2));
        const Reconstruction how = reconstructionFor(options, opened, aligned.orbit);
        const QStringList warnings = opened.warnings + aligned.warnings;
        if (hooks.planned) hooks.planned(aligned, how, warnings);
        const Progress working = stage(progress, 0.2, 1);
        Volume volume = options.team.isCluster() || slabsToReconstruct(opening.get(), how.grid, 1).size() > 1
                            ? reconstructInSlabs(options, opening.get(), scan, aligned.orbit, how, working, hooks)
                            : reconstruct(opening.get(), scan, aligned.orbit, how, working, hooks.partial);
        for (const QString& warning : warnings) volume.info.warnings.push_back(warning.toStdString());
        return volume;
    };
    // Blank views are rare, and looking for them first reads every scan twice. But a rank with no slab would meet none.
    if (options.team.isCluster()) skipBlanks();
    try {
        return attempt();
    } catch (const BlankView&) {
        skipBlanks();
        return attempt();
    }
}

} // namespace voxray
