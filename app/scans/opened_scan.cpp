#include "app/scans/opened_scan.hpp"

#include "app/files/blame.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/options/setting.hpp"
#include "app/scans/scan_geometry.hpp"
#include "app/scans/slab_files.hpp"
#include "compute/ct/centre.hpp"

#include <future>

namespace voxray {
namespace {

Volume openPictures(const QStringList& paths, OpenOptions options, QStringList& warnings) {
    options.staysOnDisk = true;
    options.slicesAreViews = true;
    const Volume volume = openVolume(paths, options);
    for (const std::string& warning : volume.info.warnings)
        warnings.append(paths.front() + ": " + QString::fromStdString(warning));
    return blaming(paths.front(), [&] { return asProjections(volume); });
}

std::vector<float> framesMeanOf(const QString& path, glm::ivec2 detector, QStringList& warnings) {
    const Volume frames = openPictures({path}, {}, warnings);
    if (glm::ivec2(frames.info.size) != detector)
        throw Error(QString("%1: it has %2×%3 pixels, but the projections have %4×%5")
                        .arg(path, QString::number(frames.info.size.x), QString::number(frames.info.size.y),
                             QString::number(detector.x), QString::number(detector.y))
                        .toStdString());
    return meanViewOf(frames);
}

void calibrate(OpenedScan& opened, const ScanOptions& options, std::optional<double> statedWhite) {
    Scan& scan = opened.scan;
    const std::size_t pixels = static_cast<std::size_t>(scan.detector().x) * scan.detector().y;
    if (!options.flat.isEmpty() && options.whiteLevel) throw UsageError("give --flat or --white, not both");
    std::optional<double> white = options.whiteLevel ? options.whiteLevel : statedWhite;
    if (options.flat.isEmpty() && !white) {
        white = whiteLevelOf(scan.projections);
        if (white)
            opened.warnings.append(QString("the projections look like counts, and %1 is taken for air; give --flat or "
                                           "--white, or --white none if they are line integrals")
                                       .arg(*white));
    }
    if (!options.flat.isEmpty()) {
        scan.flat = framesMeanOf(options.flat, scan.detector(), opened.warnings);
    } else if (white > 0) {
        scan.flat.assign(pixels, static_cast<float>(*white));
    }
    if (scan.flat.empty() && !options.dark.isEmpty()) throw UsageError("--dark needs --flat or --white");
    scan.dark = options.dark.isEmpty() ? std::vector<float>(scan.flat.size())
                                       : framesMeanOf(options.dark, scan.detector(), opened.warnings);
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
        opened.warnings.append(
            "the projections fit better with the other sign of the file's turn or axis offset, so that is used");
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
    const std::optional<GeometryFile> file = geometryFileOf(options.geometry);
    const QStringList paths = options.files.isEmpty() && file ? file->projections : options.files;
    if (paths.isEmpty())
        throw UsageError(file ? "no projections were found beside " + options.geometry.file + "; name them"
                              : "name the projections' file or folder");
    OpenedScan opened{.suggestedGrid = file ? file->grid : std::nullopt};
    opened.scan.projections = openPictures(paths, watched(options.input, stage(progress, 0, 0.7)), opened.warnings);
    opened.scan.geometry = geometryFor(options.geometry, file, opened.scan.projections.info, opened.warnings);
    calibrate(opened, options.scan, file ? file->whiteLevel : std::nullopt);
    if (file && !file->otherReadings.empty()) settleSigns(opened, file->otherReadings, stage(progress, 0.7, 1));
    return opened;
}

void skipBlankViews(OpenedScan& opened, const std::vector<int>& views) {
    if (2 * views.size() > opened.scan.geometry.size())
        throw Error("most projections have no values or no beam; if they are line integrals already, give no flat "
                    "picture or white level");
    for (const int view : views) opened.scan.geometry[view].reset();
    if (!views.empty()) opened.warnings.append(skippingOf(views, "no values or no beam"));
}

CentredScan centred(const Scan& scan, const ScanOptions& options, const std::function<Scan()>& band) {
    CentredScan result{orbitOf(scan.geometry, scan.detector())};
    std::optional<double> column = options.centreColumn;
    if (options.findsCentre) {
        const FoundCentre found = findCentre(band());
        column = found.column;
        if (found.mismatch > 0.05)
            result.warnings.append("opposite rays agree poorly at every centre of rotation; check the arc, its "
                                   "direction and the distances");
    }
    if (column) result.orbit = orbitOf(withAxisAt(scan.geometry, result.orbit, *column), scan.detector());
    for (const std::string& warning : result.orbit.warnings) result.warnings.append(QString::fromStdString(warning));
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
        const CentredScan aligned = centred(scan, options.scan, [&] {
            return middleBandOf(scan, orbitOf(scan.geometry, scan.detector()), stage(progress, 0.1, 0.2));
        });
        const Reconstruction how = reconstructionFor(options, opened, aligned.orbit);
        const QStringList warnings = opened.warnings + aligned.warnings;
        if (hooks.planned) hooks.planned(aligned.orbit, how, warnings);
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
