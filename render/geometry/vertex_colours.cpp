#include "render/geometry/vertex_colours.hpp"

#include "compute/error.hpp"
#include "compute/geometry/molecule.hpp"
#include "compute/volume/boxes.hpp"

namespace voxray {
namespace {

glm::u8vec3 bytesOfColour(glm::dvec3 colour) {
    return glm::clamp(colour, 0.0, 1.0) * 255.0 + 0.5;
}

RenderLayer scaleOfValuesIn(const RenderLayer& layer) {
    return {.greyRange = layer.greyRange,
            .colourMap = layer.colourMap,
            .tint = layer.tint,
            .gamma = layer.gamma,
            .isSigned = layer.isSigned,
            .hidden = layer.hidden};
}

void paintValue(const RenderLayer& scale, double value, glm::u8vec3& colour) {
    const bool isHidden = scale.hidden && value > scale.hidden->low && value < scale.hidden->high;
    if (std::isfinite(value) && !isHidden) colour = bytesOfColour(scale.colourAt(value));
}

/// Left to right is red, front to back green, and up and down blue.
void paintDirections(const Geometry& shape, std::span<glm::u8vec3> colours) {
    std::vector<glm::vec3> tangents(colours.size());
    for (const glm::uvec2 ends : shape.segments) {
        const glm::vec3 along = glm::abs(shape.positions[ends.y] - shape.positions[ends.x]);
        tangents[ends.x] += along;
        tangents[ends.y] += along;
    }
    for (std::size_t vertex = 0; vertex < colours.size(); ++vertex)
        if (const float length = glm::length(tangents[vertex]); length > 0)
            colours[vertex] = bytesOfColour(tangents[vertex] / length);
}

/// Trilinear, where a gap's share goes to the nearest voxel.
template <class T> double storedValueAround(std::span<const T> voxels, glm::ivec3 size, glm::dvec3 point) {
    const auto at = [&](glm::ivec3 voxel) {
        return static_cast<double>(realValue(voxels[indexIn(size, glm::min(voxel, size - 1))]));
    };
    const glm::ivec3 cell = point;
    const double nearest = at(voxelHolding(point));
    double sum = 0;
    for (std::size_t corner = 0; corner < 8; ++corner) {
        const glm::ivec3 voxel = cell + cellIn(glm::ivec3(2), corner);
        const glm::dvec3 weights = 1.0 - glm::abs(point - glm::dvec3(voxel));
        sum += weights.x * weights.y * weights.z * (std::isfinite(at(voxel)) ? at(voxel) : nearest);
    }
    return sum;
}

void paintFromVolume(const Geometry& shape, const RenderLayer& layer, int timepoint, std::span<glm::u8vec3> colours) {
    const Volume& volume = layer.field->volume;
    if (volume.source->isStreamed())
        throw Error("this volume is too large for geometry to be coloured by it", Remedy::MoreMemory);
    const glm::ivec3 size = volume.info.size;
    const Array stored = volume.source->read(
        {.size = size, .field = {layer.field->index.channel, std::min(timepoint, volume.info.timepoints - 1)}});
    const glm::dmat4 voxelFromShape = glm::inverse(layer.worldFromVoxel);
    withElementType(stored.type(), [&]<class T>(T) {
        const std::span<const T> voxels = stored.read<T>();
        for (std::size_t vertex = 0; vertex < colours.size(); ++vertex) {
            const glm::dvec3 point = voxelFromShape * glm::dvec4(shape.positions[vertex], 1),
                             inside = glm::clamp(point, glm::dvec3(0), glm::dvec3(size - 1));
            if (glm::any(glm::greaterThan(glm::abs(point - inside), glm::dvec3(0.5)))) continue;
            if (!layer.labels) {
                const Rescale& rescale = volume.info.rescale;
                paintValue(layer, storedValueAround(voxels, size, inside) * rescale.slope + rescale.intercept,
                           colours[vertex]);
                continue;
            }
            const auto index = static_cast<std::size_t>(realValue(voxels[indexIn(size, voxelHolding(inside))]));
            if (const Label& label = (*layer.labels)[index]; label.isVisible)
                colours[vertex] = bytesOfColour(label.colour);
        }
    });
}

} // namespace

VertexColouring vertexColouringOf(const RenderScene& scene, const RenderLayer& layer) {
    const RenderGeometry& geometry = *layer.geometry;
    VertexColouring how{geometry.shape, geometry.colouring, geometry.colour};
    if (how.colouring == GeometryColouring::Values) how.scale = scaleOfValuesIn(layer);
    if (!layer.colouredBy) return how;
    const RenderLayer& other = scene.layers[*layer.colouredBy];
    RenderLayer& volume = how.volume.emplace(scaleOfValuesIn(other));
    volume.field = other.field;
    volume.labels = other.labels;
    volume.worldFromVoxel = glm::inverse(geometry.worldFromShape) * other.worldFromVoxel;
    how.timepoint = scene.timepoint;
    return how;
}

std::vector<glm::u8vec3> vertexColoursOf(const VertexColouring& colouring) {
    const Geometry& shape = *colouring.shape;
    std::vector<glm::u8vec3> colours(shape.positions.size(), bytesOfColour(colouring.tint));
    switch (colouring.colouring) {
    case GeometryColouring::Plain: break;
    case GeometryColouring::Own: std::ranges::copy(shape.colours, colours.begin()); break;
    case GeometryColouring::Values:
        for (std::size_t vertex = 0; vertex < shape.values.size(); ++vertex)
            paintValue(colouring.scale, shape.values[vertex], colours[vertex]);
        break;
    case GeometryColouring::Direction: paintDirections(shape, colours); break;
    case GeometryColouring::Element: std::ranges::copy(coloursByElement(shape), colours.begin()); break;
    case GeometryColouring::Chain: std::ranges::copy(coloursByChain(shape), colours.begin()); break;
    }
    if (colouring.volume) paintFromVolume(shape, *colouring.volume, colouring.timepoint, colours);
    return colours;
}

} // namespace voxray
