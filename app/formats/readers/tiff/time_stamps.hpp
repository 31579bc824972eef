#pragma once

#include "compute/volume/volume.hpp"

#include <QString>

#include <map>

namespace voxray {

/// In seconds, by timepoint. Any may be missing.
using TimeStamps = std::map<std::int64_t, double>;

/// Sets the time step if there are several timepoints, and it is above 0. Warns of a unit that is none of time.
void stateTimeStep(VolumeInfo& info, double step, const QString& unit = "s");

/// Sets the step that the stamps show, if they do. Of uneven steps it takes the median, with a warning.
void measureTimeStep(VolumeInfo& info, const TimeStamps& stamps);

} // namespace voxray
