#include "app/scans/simulation.hpp"

#include "app/formats/write_volume.hpp"
#include "app/scans/scan_geometry.hpp"
#include "app/scene/input_files.hpp"

#include <QDir>

namespace voxray {

Layer inMillimetres(Layer layer) {
    const VolumeInfo& own = layer.field->volume.info;
    const double scale = inMillimetres(own).shortestEdge() / own.shortestEdge();
    layer.placement.shift *= scale / layer.placement.scale;
    layer.placement.scale = scale;
    return layer;
}

bool isTakenForHounsfield(const Summary& summary) {
    return looksLikeHounsfield(summary) || summary.range.low < -500;
}

QString simulateScan(const Device& device, const Layer& layer, int timepoint, const QString& path,
                     const Progress& progress) {
    QString matrices = QFileInfo(path).dir().filePath(QFileInfo(path).baseName() + ".matrices.txt");
    requireSpared(Scene{.layers = {layer}}, {path, matrices});
    const Layer scanned = inMillimetres(layer);
    const VolumeInfo volume = scanned.placed();
    glm::dvec2 reach(0); // from the axis, and along it
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 half =
            glm::dvec3(volume.size) * (glm::dvec3(glm::ivec3(corner, corner >> 1, corner >> 2) & 1) - 0.5);
        const glm::dvec3 offset = glm::dmat3(volume.worldFromVoxel) * half;
        reach = glm::max(reach, {std::hypot(offset.x, offset.y), std::abs(offset.z)});
    }
    // From this far, the cone is narrow enough for FDK to show little of its error.
    const double distance = 10 * std::max(reach.x, reach.y), magnification = 1.5;
    const glm::dvec2 covered =
        2.04 * reach * distance / glm::dvec2(std::sqrt(distance * distance - reach.x * reach.x), distance - reach.x);
    const double pixel = std::max(volume.shortestEdge(), std::max(covered.x, covered.y) / 384);
    const glm::ivec2 detector = glm::max(glm::ceil(covered / pixel), 4.0);
    const int views = 360;
    const Geometry geometry = circularGeometry(
        {distance, magnification * distance, detector, glm::dvec2(magnification * pixel), volume.centre()}, views, 0,
        360.0 / views);

    const Radiography how{.detector = detector,
                          .waterPerMm = isTakenForHounsfield(layer.field->summary) ? std::optional(usualWaterPerMm)
                                                                                   : std::nullopt,
                          .stepInVoxels = 0.5 * pixel / volume.shortestEdge(),
                          .timepoint = timepoint};
    writeVolume(radiographsOf(device, scanned, geometry, how, stage(progress, 0, 0.9)), path, stage(progress, 0.9, 1));
    writeGeometry(geometry, matrices);
    return matrices;
}

} // namespace voxray
