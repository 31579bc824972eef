#include "app/gui/views/readout.hpp"

#include <QStringList>
#include <glm/matrix.hpp>

namespace voxray {
namespace {

glm::dvec3 voxelAt(const VolumeInfo& placed, glm::dvec3 point) {
    return glm::inverse(placed.worldFromVoxel) * glm::dvec4(point, 1);
}

} // namespace

QString readoutAt(const Project& project, glm::dvec3 point) {
    const int decimals =
        std::clamp(1 - static_cast<int>(std::floor(std::log10(extentOf(project).shortestEdge))), 0, 12);
    const auto textOf = [](glm::dvec3 triple, int digits) {
        return QString("%1, %2, %3")
            .arg(triple.x + 0.0, 0, 'f', digits)
            .arg(triple.y + 0.0, 0, 'f', digits)
            .arg(triple.z + 0.0, 0, 'f', digits);
    };
    QStringList values;
    for (const Layer& layer : project.layers)
        if (layer.isVisible)
            values.append(layer.payload->textAt(layer, voxelAt(layer.placed(), point), project.views.timepoint));
    values.removeAll({});
    QString text = textOf(point, decimals) + ' ' + project.world.unitText();
    if (values.isEmpty()) return text;
    return text + "    voxel " + textOf(glm::floor(voxelAt(gridOf(project), point) + 0.5), 0) + "    value " +
           values.join(" | ");
}

} // namespace voxray
