#pragma once

#include "app/formats/open_volume.hpp"

namespace voxray {

/// The index of the volume to read, given a label for each that `paths` hold, largest first. If there are several and
/// the options name none, it throws `SeriesChoiceNeeded`, or takes the first and says so in `warnings`. Where they are
/// in another order, `firstIs` describes the first.
std::size_t chooseSeries(const QStringList& labels, const QStringList& paths, const OpenOptions& options,
                         Notices& warnings, const std::string& firstIs = "largest");

} // namespace voxray
