#pragma once

#include "app/gui/document.hpp"

namespace voxray {

/// From now on, labels that are coloured by a column are measured anew in the background whenever their numbers may
/// have changed. That is no step of the history.
void keepObjectColoursMeasured(Document& document, DeviceSupply device);

} // namespace voxray
