#pragma once

#include "render/scene/render_scene.hpp"

namespace voxray {

/// All that the colours of a layer's vertices depend on. It is compared, so that they are made only once.
struct VertexColouring {
    std::shared_ptr<const Geometry> shape;
    GeometryColouring colouring = GeometryColouring::Plain;
    glm::dvec3 tint{1};
    RenderLayer scale; ///< for the vertices' own values
    /// The layer whose colours they take, where that shows. Its matrix gives the shape's coordinates.
    std::optional<RenderLayer> volume;
    int timepoint = 0;

    bool isPlain() const { return colouring == GeometryColouring::Plain && !volume; }
    bool operator==(const VertexColouring&) const = default;
};

VertexColouring vertexColouringOf(const RenderScene& scene, const RenderLayer& layer);

/// Throws `Error` if they are to come from a streamed volume.
std::vector<glm::u8vec3> vertexColoursOf(const VertexColouring& colouring);

} // namespace voxray
