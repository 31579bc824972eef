#pragma once

#include "app/project/sources/source.hpp"

namespace voxray {

/// Opens each RT structure set anew that found no series by itself, if its series is among the others or the layers.
Sources withStructuresOnTheirSeries(Sources sources, std::span<const Layer> layers, const Progress& progress);

} // namespace voxray
