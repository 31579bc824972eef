#include "app/scans/scan_geometry.hpp"

#include "app/files/blame.hpp"
#include "app/formats/placement.hpp"
#include "app/options/setting.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

Geometry circularGeometryFor(const GeometryOptions& options, const VolumeInfo& pictures) {
    const glm::dvec3 spacing = inMillimetres(pictures).spacing();
    if (!options.pixel && !options.isParallel && glm::dvec2(spacing) == glm::dvec2(1) && pictures.unit.empty())
        throw UsageError("the size of the detector's pixels is not known; give it with --pixel");
    const CircularScanner scanner{options.sourceToAxis, options.sourceToDetector.value_or(0), pictures.size,
                                  options.pixel.value_or(spacing), options.isocentre.value_or(glm::dvec3(0))};
    const double arc = options.arcDegrees.value_or(options.isParallel ? 180 : 360);
    return circularGeometry(scanner, pictures.size.z, options.startDegrees.value_or(0), arc / pictures.size.z);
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
        throw UsageError("give --geometry or the numbers of a circular scan, not both");
    if (!options.file.isEmpty()) return readGeometry(options.file);
    if (options.isParallel ? options.sourceToAxis || options.sourceToDetector
                           : !options.sourceToAxis || !options.sourceToDetector)
        throw UsageError(
            "give the geometry: --geometry FILE, or --source-distance and --detector-distance, or --parallel");
    if (options.sourceToDetector < options.sourceToAxis)
        throw UsageError("--detector-distance is measured from the source, so it cannot be below --source-distance");
    return std::nullopt;
}

Geometry geometryFor(const GeometryOptions& options, const std::optional<GeometryFile>& file,
                     const VolumeInfo& pictures, QStringList& warnings) {
    if (!file) return circularGeometryFor(options, pictures);
    return blaming(options.file, [&] {
        if (file->detector && *file->detector != glm::ivec2(pictures.size))
            throw Error(QString("its detector has %1×%2 pixels, but the projections have %3×%4")
                            .arg(file->detector->x)
                            .arg(file->detector->y)
                            .arg(pictures.size.x)
                            .arg(pictures.size.y)
                            .toStdString());
        Geometry geometry = viewsFor(*file, pictures.size.z);
        if (file->isInDetectorMm) {
            const glm::dmat4 grid = detectorGridOf(options, pictures);
            if (glm::dvec2(grid[3]) == glm::dvec2(0) && !options.detectorOrigin)
                throw Error("its matrices lead to millimetres on the detector, but the projections do not say where "
                            "their first pixel lies; give --detector-origin, and --pixel if they lack that too");
            geometry = withPixelsMapped(
                geometry,
                glm::inverse(glm::dmat3({glm::dvec2(grid[0]), 0}, {glm::dvec2(grid[1]), 0}, {glm::dvec2(grid[3]), 1})));
        }
        requireSound(geometry);
        std::vector<int> skipped;
        for (int view = 0; view < std::ssize(geometry); ++view)
            if (!geometry[view]) skipped.push_back(view);
        if (!skipped.empty()) warnings.append(options.file + ": " + skippingOf(skipped, "no geometry"));
        return geometry;
    });
}

} // namespace voxray
