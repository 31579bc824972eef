#include "app/gui/views/readout.hpp"

#include "app/project/coordinates.hpp"
#include "app/project/measures/wording.hpp"
#include "compute/volume/boxes.hpp"

#include <QStringList>

namespace voxray {
namespace {

glm::dvec3 voxelAt(const VolumeInfo& placed, glm::dvec3 point) {
    return glm::inverse(placed.worldFromVoxel) * glm::dvec4(point, 1);
}

} // namespace

QString readoutOfLayer(const Project& project, const Layer& layer, glm::dvec3 point) {
    return layer.payload->textAt(layer, voxelAt(layer.placed(), point), project.views.timepoint);
}

QString readoutAt(const Project& project, glm::dvec3 point) {
    QStringList parts{textOfPosition(project, point)};
    // The values come before the voxel's indices, which a narrow window can do without.
    for (const Layer& layer : project.layers) {
        if (!layer.isVisible) continue;
        const QString value = readoutOfLayer(project, layer, point);
        if (!value.isEmpty()) parts.append(shortNameOf(QString::fromStdString(layer.name)) + ": " + value);
    }
    const VolumeInfo grid = gridOf(project);
    const glm::dvec3 voxel = voxelHolding(voxelAt(grid, point));
    if (!anchorOf(project).holdsGeometry() && voxel == glm::clamp(voxel, glm::dvec3(0), glm::dvec3(grid.size - 1)))
        parts.append(QString("voxel %1, %2, %3").arg(qRound(voxel.x)).arg(qRound(voxel.y)).arg(qRound(voxel.z)));
    return parts.join("   ·   ");
}

} // namespace voxray
