#pragma once

#include "compute/volume/field.hpp"

#include <QPolygonF>

namespace voxray {

/// The outline of a field's histogram over `axis`, standing in `plot`. Its heights are logarithmic.
QPolygonF histogramOf(const Field& field, const ValueRange& axis, const QRectF& plot);

} // namespace voxray
