#pragma once

#include "app/project/layer.hpp"

namespace voxray {

/// A mesh, points, lines or an atomic model. Its field is its footprint, which only gives it a place and an extent.
extern const LayerKind geometryKind;

/// It looks as suits what the geometry holds.
Layer geometryLayerOf(std::shared_ptr<const Geometry> geometry, const Volume& footprint);

/// From the file's coordinates. Of a layer that holds geometry.
glm::dmat4 worldFromGeometry(const Layer& layer);

/// Those that the geometry has the data for.
bool canBeColoured(const Geometry& geometry, GeometryColouring colouring);

/// Whether it is geometry whose values go through its colour map.
bool mapsValuesOfVertices(const Layer& layer);

/// Such as "20,480 triangles".
QString textOfCounts(const Geometry& geometry);

} // namespace voxray
