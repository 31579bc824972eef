#include "app/gui/views/readout.hpp"

#include "app/scene/source.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

glm::dvec3 voxelAt(const Layer& layer, glm::dvec3 point) {
    return glm::inverse(layer.placed().worldFromVoxel) * glm::dvec4(point, 1);
}

/// A streamed volume's voxel is on disk, where the pointer cannot wait for whole slices to be unpacked. What cannot be
/// read is for the views to report.
std::optional<double> valueAtHand(const Volume& volume, FieldIndex field, glm::dvec3 voxel) {
    if (volume.source->isStreamed() && volume.source->grain() == glm::ivec3(volume.info.size.x, volume.info.size.y, 1))
        return {};
    try {
        return valueAt(volume, field, voxel);
    } catch (const Error&) {
        return {};
    }
}

QString valueTextOf(const Layer& layer, glm::dvec3 point, int timepoint) {
    QStringList parts;
    for (const auto& field :
         layer.kind == LayerKind::Colour ? std::span(layer.colours.data(), 3) : std::span(&layer.field, 1)) {
        const std::optional<double> value = valueAtHand(layer.labels ? field->volume : layer.source->volume,
                                                        {field->index.channel, timepoint}, voxelAt(layer, point));
        if (!value) return {};
        const Label* const label = layer.labels ? &layer.labels->at(static_cast<std::size_t>(*value)) : nullptr;
        parts.append(label != nullptr     ? QString::fromStdString(label->value.text() + ' ' + label->name)
                     : std::isnan(*value) ? QString("none")
                                          : QString::number(*value, 'g', 7));
    }
    const std::string unit = parts.front() == "none" ? "" : layer.field->volume.info.semantics.unit;
    return (parts.join(", ") + ' ' + QString::fromStdString(unit)).trimmed();
}

} // namespace

QString readoutAt(const Scene& scene, glm::dvec3 point) {
    const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(extentOf(scene).shortestEdge))), 0, 12);
    const auto textOf = [](glm::dvec3 triple, int digits) {
        return QString("%1, %2, %3")
            .arg(triple.x + 0.0, 0, 'f', digits)
            .arg(triple.y + 0.0, 0, 'f', digits)
            .arg(triple.z + 0.0, 0, 'f', digits);
    };
    QStringList values;
    for (const Layer& layer : scene.layers)
        if (layer.isVisible) values.append(valueTextOf(layer, point, scene.timepoint));
    values.removeAll({});
    QString text = textOf(point, decimals) + ' ' + unitOf(scene);
    if (values.isEmpty()) return text;
    return text + "    voxel " + textOf(glm::floor(voxelAt(scene.layers.front(), point) + 0.5), 0) + "    value " +
           values.join(" | ");
}

} // namespace voxray
