#pragma once

#include "compute/volume/volume.hpp"

#include <QString>

namespace voxray {

/// Sets the time step of a series from a header's step along its time axis. Writers that know none leave 0 or 1 with no
/// unit; any other step without a unit is in seconds.
void describeTimeStep(double step, const QString& unit, VolumeInfo& info);

/// The number that was meant: 0.72, where the float is 0.72000003.
double decimalOfFloat(float value);

} // namespace voxray
