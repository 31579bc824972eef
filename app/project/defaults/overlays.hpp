// How a layer looks at first when it lies over another, or among channels.
#pragma once

#include "app/project/layer.hpp"

namespace voxray {

/// Whether it is noise about 0 with tails of both signs, as a z-map is. Unlike `looksSigned`, it allows one tail to be
/// much the weaker, as a scan's ringing would be too.
bool looksLikeSignedMap(const Summary& summary);

/// About 0, out to its stronger tail.
ValueRange symmetricRangeOf(const Field& field);

/// With a warm and a cool tail, and its noise hidden.
Layer withSign(Layer layer);
/// As a plain scan, or over others as its warm tail alone, if it was signed.
Layer withoutSign(Layer layer);

/// Where its noise or its background ends.
double overlayThresholdOf(const Field& field);

/// A map in hot colours from that up, and another scan as it is. Translucent if it would cover much of the one beneath.
Layer asOverlayOn(const Layer& beneath, Layer layer);

/// Widens its range if the middle or the end of its series is brighter than the start.
void fitRangeToSeries(Layer& layer);

/// Widens the ranges of a volume's channels until the sum of their maximum projections no longer burns out.
void leaveHeadroom(std::span<Layer> channels);

} // namespace voxray
