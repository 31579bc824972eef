#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

/// Loads what was found in one file. If that is a single slice with numbered files beside it, and the options allow a
/// question, it throws `SeriesChoiceNeeded` to offer them all.
Volume loadOrOfferSiblings(Stack stack, const StorePath& path, const OpenOptions& options);

} // namespace voxray
