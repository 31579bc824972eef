#pragma once

#include "app/options/options.hpp"
#include "render/radiographs.hpp"

namespace voxray {

/// The layer with its world in millimetres.
Layer inMillimetres(Layer layer);

/// Whether values of no stated kind are projected as Hounsfield units. Those far below 0 are, whatever else they look
/// like, since no attenuation is.
bool isTakenForHounsfield(const Summary& summary);

/// A full circular scan that sees all of the layer, on a detector of up to 384 pixels a side. Writes the projections to
/// `path`, and their matrices to the file that it returns.
QString simulateScan(const Device& device, const Layer& layer, int timepoint, const QString& path,
                     const Progress& progress = {});

} // namespace voxray
