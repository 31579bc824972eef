#include "app/project/scans/scan_geometry.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"
#include "app/project/usage_error.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

std::optional<glm::dvec2> pixelOfPictures(const VolumeInfo& pictures) {
    const glm::dvec2 spacing = inMillimetres(pictures).spacing();
    return spacing == glm::dvec2(1) && pictures.unit.empty() ? std::nullopt : std::optional(spacing);
}

CircularScanner scannerFor(const GeometryOptions& options, const VolumeInfo& pictures) {
    const std::optional<glm::dvec2> pixel = options.pixel ? options.pixel : pixelOfPictures(pictures);
    if (!pixel && !options.isParallel)
        throw UsageError("the size of the detector's pixels is not known", Remedy::GivePixelSize);
    return {.sourceToAxisMm = options.sourceToAxis,
            .sourceToDetectorMm = options.sourceToDetector.value_or(0),
            .detector = pictures.size,
            .pixelMm = pixel.value_or(glm::dvec2(1)),
            .isocentre = options.isocentre.value_or(glm::dvec3(0)),
            .tiltDegrees = options.laminographyDegrees.value_or(0),
            .pitchMm = options.pitch.value_or(0)};
}

/// The options, with the distances and the pixel that they leave to the file.
GeometryOptions completedBy(const StoredScan& stored, GeometryOptions options) {
    const bool asksForCone = options.sourceToAxis || options.sourceToDetector;
    const std::optional<double> toAxis = options.sourceToAxis ? options.sourceToAxis : stored.sourceToAxisMm;
    std::optional<double> toDetector = options.sourceToDetector;
    if (!toDetector && toAxis && stored.axisToDetectorMm) toDetector = *toAxis + *stored.axisToDetectorMm;
    const double magnification = toAxis && toDetector ? *toDetector / *toAxis : 1;
    std::optional<glm::dvec2> pixel = stored.pixelMm ? stored.pixelMm : pixelOfPictures(stored.projections.info);
    if (!pixel && stored.pixelAtAxisMm) pixel = *stored.pixelAtAxisMm * magnification;

    if (!asksForCone && !options.isParallel) {
        // A synchrotron's source is so far away that no ray strays half a pixel from parallel.
        const double half = stored.projections.info.size.x / 2.0;
        const std::optional<glm::dvec2> known = options.pixel ? options.pixel : pixel;
        options.isParallel =
            !toAxis || !toDetector || (known ? half * half * known->x / *toDetector < 0.5 : magnification < 1.05);
    }
    if (options.isParallel && pixel) pixel = stored.pixelAtAxisMm.value_or(*pixel / magnification);
    if (!options.pixel) options.pixel = pixel;
    if (options.isParallel) return options;
    options.sourceToAxis = toAxis;
    options.sourceToDetector = toDetector;
    return options;
}

void requireCircular(const GeometryOptions& options) {
    if (options.isParallel ? options.sourceToAxis || options.sourceToDetector
                           : !options.sourceToAxis || !options.sourceToDetector)
        throw UsageError("the scan's geometry is not known", Remedy::GiveGeometry);
    if (options.sourceToDetector < options.sourceToAxis)
        throw UsageError("the detector's distance is measured from the source, so it cannot be below the axis's");
}

ScanGeometry circularGeometryFor(const GeometryOptions& options, const VolumeInfo& pictures) {
    const double arc = options.arcDegrees.value_or(options.isParallel ? 180 : 360);
    return circularGeometry(scannerFor(options, pictures), pictures.size.z, options.startDegrees.value_or(0),
                            arc / pictures.size.z);
}

/// From a detector's pixels to its millimetres, as the options or else the pictures' header say.
glm::dmat4 detectorGridOf(const GeometryOptions& options, const VolumeInfo& pictures) {
    glm::dmat4 grid = inMillimetres(pictures).worldFromVoxel;
    for (int axis = 0; axis < 2 && options.pixel; ++axis)
        grid[axis] = glm::normalize(grid[axis]) * (*options.pixel)[axis];
    if (options.detectorOrigin) grid[3] = glm::dvec4(*options.detectorOrigin, 0, 1);
    return grid;
}

} // namespace

QString skippingOf(const std::vector<int>& views, const QString& lack) {
    if (views.size() == 1) return "view " + QString::number(views.front() + 1) + " has " + lack + ", and is skipped";
    QStringList numbers;
    for (const int view : views) numbers.append(QString::number(view + 1));
    return QString::number(views.size()) + " views have " + lack +
           ", and are skipped: " + numbers.mid(0, 12).join(", ") + (views.size() > 12 ? ", …" : "");
}

VolumeInfo inMillimetres(VolumeInfo info) {
    return inUnit(std::move(info), lengthUnit("mm"));
}

std::optional<GeometryFile> geometryFileOf(const GeometryOptions& options) {
    if (!options.file.isEmpty() && options.isCircular())
        throw UsageError("the geometry is given twice", Remedy::OneGeometry);
    if (!options.file.isEmpty()) return readScanGeometry(options.file);
    requireCircular(options);
    return std::nullopt;
}

ScanGeometry geometryOfStored(const GeometryOptions& given, const StoredScan& stored, Notices& warnings) {
    const GeometryOptions options = completedBy(stored, given);
    requireCircular(options);
    const VolumeInfo& pictures = stored.projections.info;
    const CircularScanner scanner = scannerFor(options, pictures);
    if (options.pitch && !options.arcDegrees) throw UsageError("a helix needs its arc", Remedy::GiveArc);
    if (!options.pixel)
        warnings.emplace_back("the scan does not state the size of its pixels, so they are taken for 1 mm",
                              Remedy::GivePixelSize);

    ScanGeometry geometry;
    if (options.arcDegrees) {
        geometry = circularGeometryFor(options, pictures);
    } else if (stored.degrees.empty()) {
        throw Error("the scan's angles are not known: " + stored.noteOnAngles, Remedy::GiveArc);
    } else {
        if (!stored.noteOnAngles.empty()) warnings.emplace_back(stored.noteOnAngles, Remedy::CorrectArc);
        const auto first = std::ranges::find_if(stored.degrees, [](double angle) { return std::isfinite(angle); });
        const double turn = options.startDegrees && first != stored.degrees.end() ? *options.startDegrees - *first : 0;
        std::vector<int> skipped;
        for (const double angle : stored.degrees) {
            if (!std::isfinite(angle)) skipped.push_back(static_cast<int>(geometry.size()));
            geometry.push_back(std::isfinite(angle) ? circularGeometry(scanner, 1, angle + turn, 0).front()
                                                    : std::nullopt);
        }
        if (!skipped.empty()) warnings.push_back(noticeOf(skippingOf(skipped, "no angle")));
    }
    const glm::dvec2 last(scanner.detector - 1), flips(stored.isFlipped);
    geometry = withPixelsMapped(geometry, {{1 - 2 * flips.x, 0, 0}, {0, 1 - 2 * flips.y, 0}, {flips * last, 1}});
    for (std::size_t view = 0; view < stored.shifts.size(); ++view)
        geometry[view] = withPixelsShifted({geometry[view]}, stored.shifts[view]).front();
    return withPixelsShifted(
        geometry,
        glm::dvec2(stored.axisColumn.value_or(last.x / 2), stored.centralRow.value_or(last.y / 2)) - last / 2.0);
}

ScanGeometry geometryFor(const GeometryOptions& options, const std::optional<GeometryFile>& file,
                         const VolumeInfo& pictures, Notices& warnings) {
    if (!file) return circularGeometryFor(options, pictures);
    return blaming(options.file, [&] {
        if (file->detector && *file->detector != glm::ivec2(pictures.size))
            throw Error(QString("its detector has %1×%2 pixels, but the projections have %3×%4")
                            .arg(file->detector->x)
                            .arg(file->detector->y)
                            .arg(pictures.size.x)
                            .arg(pictures.size.y)
                            .toStdString());
        ScanGeometry geometry = viewsFor(*file, pictures.size.z);
        if (file->isInDetectorMm) {
            const glm::dmat4 grid = detectorGridOf(options, pictures);
            if (glm::dvec2(grid[3]) == glm::dvec2(0) && !options.detectorOrigin)
                throw Error("its matrices lead to millimetres on the detector, but the projections do not say where "
                            "their first pixel lies",
                            Remedy::GiveDetectorOrigin);
            geometry = withPixelsMapped(
                geometry,
                glm::inverse(glm::dmat3({glm::dvec2(grid[0]), 0}, {glm::dvec2(grid[1]), 0}, {glm::dvec2(grid[3]), 1})));
        }
        requireSound(geometry);
        std::vector<int> skipped;
        for (int view = 0; view < std::ssize(geometry); ++view)
            if (!geometry[view]) skipped.push_back(view);
        if (!skipped.empty()) warnings.push_back(noticeOf(options.file + ": " + skippingOf(skipped, "no geometry")));
        return geometry;
    });
}

} // namespace voxray
