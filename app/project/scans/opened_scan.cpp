#include "app/project/scans/opened_scan.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/text.hpp"
#include "app/project/scans/calibration.hpp"
#include "app/project/scans/scan_geometry.hpp"
#include "app/project/usage_error.hpp"
#include "compute/ct/centre.hpp"

namespace voxray {
namespace {

Volume viewsOf(const StoredScan& stored, const QString& path, Notices& warnings) {
    const VolumeInfo& info = stored.projections.info;
    if (info.size.z == 0) throw Error(path.toStdString() + ": its image_key marks no frame as a projection");
    for (const Notice& warning : info.warnings) warnings.push_back(warning.about(path.toStdString()));
    return blaming(path, [&] { return asProjections(stored.projections); });
}

/// Takes another reading of the file's signs only if opposite rays clearly agree better with it.
void settleSigns(OpenedScan& opened, const std::vector<ScanGeometry>& others, const Progress& progress) {
    Scan& scan = opened.scan;
    const Orbit orbit = orbitOf(scan.geometry, scan.detector());
    const Scan band = middleBandOf(scan, orbit, progress);
    const glm::dvec3 own = *scan.geometry.front() * glm::dvec4(orbit.centre, 1),
                     cropped = *band.geometry.front() * glm::dvec4(orbit.centre, 1);
    const glm::dvec2 shift = glm::dvec2(cropped - own) / own.z;
    double toBeat = 0.5 * mismatchOf(band);
    bool hasChanged = false;
    for (const ScanGeometry& other : others) {
        const double mismatch = mismatchOf({band.projections, withPixelsShifted(other, shift), band.flat, band.dark});
        if (!(mismatch < toBeat)) continue;
        toBeat = mismatch;
        scan.geometry = other;
        hasChanged = true;
    }
    if (hasChanged)
        opened.warnings.emplace_back(
            "the projections fit better with the other sign of the file's turn or axis offset, or "
            "with the angles listed beside it, so that is used");
}

/// The standards leave open which way the angles count. In a cone, only one of the two ways fits.
void settleTurn(OpenedScan& opened, const ScanGeometry& reversed, const Progress& progress) {
    Scan other = opened.scan;
    other.geometry = reversed;
    const std::optional<FoundCentre> ownFit = findCentre(opened.scan, stage(progress, 0, 0.5)),
                                     otherFit = findCentre(other, stage(progress, 0.5, 1));
    if (!ownFit || !otherFit || otherFit->mismatch >= 0.7 * ownFit->mismatch) return;
    opened.scan = std::move(other);
    opened.warnings.emplace_back(
        "the projections fit better with the other sign of the file's angles, so that is used");
}

} // namespace

OpenedScan openScan(const ScanFiles& files, const OpenOptions& options, const Progress& progress) {
    const GeometryOptions& geometry = files.settings.geometry;
    const OpenOptions input = watched(options, stage(progress, 0, 0.7));
    const auto openStored = [&](const QStringList& paths) {
        return paths.size() == 1 ? blaming(paths.front(), [&] { return openStoredScan(paths.front(), input); })
                                 : std::nullopt;
    };
    std::optional<StoredScan> stored = openStored(files.projections);
    const bool usesOwnGeometry = stored && geometry.file.isEmpty();
    const std::optional<GeometryFile> file = usesOwnGeometry ? std::nullopt : geometryFileOf(geometry);
    const QStringList paths = files.projections.isEmpty() && file ? file->projections : files.projections;
    if (paths.isEmpty())
        throw UsageError(file ? "no projections were found beside " + geometry.file + "; name them"
                              : "name the projections' file or folder");
    OpenedScan opened{.suggestedGrid = file ? file->grid : std::nullopt, .lacksCentre = usesOwnGeometry};
    Scan& scan = opened.scan;
    scan.projections =
        stored ? viewsOf(*stored, paths.front(), opened.warnings) : openPictures(paths, input, opened.warnings);
    scan.geometry = usesOwnGeometry ? geometryOfStored(geometry, *stored, opened.warnings)
                                    : geometryFor(geometry, file, scan.projections.info, opened.warnings);
    calibrate(scan, files.settings.calibration, stored, file ? file->whiteLevel : std::nullopt, opened.warnings);
    if (file && !file->otherReadings.empty()) settleSigns(opened, file->otherReadings, stage(progress, 0.7, 1));
    if (usesOwnGeometry && !geometry.arcDegrees && !orbitOf(scan.geometry, scan.detector()).isParallel) {
        for (double& angle : stored->degrees) angle = -angle;
        Notices told;
        settleTurn(opened, geometryOfStored(geometry, *stored, told), stage(progress, 0.7, 1));
    }
    return opened;
}

void skipBlankViews(OpenedScan& opened, const std::vector<int>& views) {
    if (2 * views.size() > opened.scan.geometry.size())
        throw Error("most projections have no values or no beam; if they are line integrals already, give no flat "
                    "picture or white level");
    for (const int view : views) opened.scan.geometry[view].reset();
    if (!views.empty()) opened.warnings.push_back(noticeOf(skippingOf(views, "no values or no beam")));
}

CentredScan centred(const OpenedScan& opened, const ReconstructionOptions& options, const Scan* band,
                    const Progress& progress) {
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
            result.warnings.push_back(
                noticeOf(QString("the projections do not show their centre of rotation, so column %1 is taken")
                             .arg(result.orbit.axisColumn()),
                         Remedy::GiveCentre));
        else if (found->mismatch > 0.05)
            result.warnings.emplace_back("opposite rays agree poorly at every centre of rotation; check the arc, its "
                                         "direction and the distances");
    }
    if (column) result.orbit = orbitOf(withAxisAt(scan.geometry, result.orbit, *column), scan.detector());
    for (const Notice& warning : result.orbit.warnings) result.warnings.push_back(warning);
    return result;
}

Reconstruction reconstructionFor(const ReconstructionOptions& options, const OpenedScan& opened, const Orbit& orbit) {
    const bool isSized = options.gridSize || options.voxelSize;
    if (isSized && !options.like.isEmpty()) throw UsageError("the grid is given twice", Remedy::OneGrid);
    const VolumeInfo grid = !options.like.isEmpty()
                                ? inMillimetres(openVolume(options.like, {.staysOnDisk = true}).info)
                            : !isSized && opened.suggestedGrid ? *opened.suggestedGrid
                                                               : gridFor(orbit, options.voxelSize, options.gridSize);
    if (glm::distance(grid.centre(), orbit.centre) >
        grid.boundingRadius() + orbit.fieldRadius + std::max(-orbit.heights.low, orbit.heights.high))
        throw Error("the grid lies outside the scan's field of view", Remedy::OwnGrid);
    return {grid, options.filtering, !options.leavesUnmasked};
}

} // namespace voxray
