// Changes of a layer's appearance that keep its parts in step, and what follows from it.
#pragma once

#include "app/project/layer.hpp"

namespace voxray {

/// The values that slices and projections leave out, between its ends.
std::optional<ValueRange> hiddenBandOf(const Layer& layer);

/// Whether it is composited through its stored transfer function, and not as a solid in its slices' colours.
bool hasCurve(const Layer& layer);

/// What compositing uses.
TransferFunction transferOf(const Layer& layer);

/// Fills in the members that `RenderLayer::colourAt` reads.
void applyColourScale(const Layer& layer, const ValueRange& range, RenderLayer& drawn);

/// For all views. The transfer function of a channel or a glow follows. Of a signed layer, a range above 0 means both
/// tails, from its low end on.
void setRange(Layer& layer, ValueRange range);
void setAutomaticRange(Layer& layer);
/// Of its finite values, from 0 to 100. Throws `Error` if they are the same.
void setPercentiles(Layer& layer, double low, double high);

/// The transfer function begins there. Slices hide what is below, unless the layer is an underlay.
void setThreshold(Layer& layer, double value);

/// Outlined labels are there for reference, so they no longer show through in 3D.
void setOutlined(Layer& layer, bool isOutlined);

/// The threshold moves as far as the curve's foot does.
void setCurve(Layer& layer, TransferFunction curve);

/// Whether a layer can take its colours from that one.
bool canColour(const Layer& giver, const Layer& layer);

} // namespace voxray
