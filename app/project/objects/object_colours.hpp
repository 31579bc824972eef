#pragma once

#include "app/project/layers/object_colouring.hpp"
#include "app/project/project.hpp"

namespace voxray {

/// The colours that a column gives a layer's labels, on one scale for all timepoints. If the table has no such column,
/// they stay unmeasured.
SharedColouring measuredColouringOf(const Project& project, const Layer& layer, const QString& column,
                                    const DeviceSupply& device, const Progress& progress = {});

/// For each layer that names a column, in the keyframes too. Tells of the columns that are not there.
Notices measureObjectColours(Project& project, const DeviceSupply& device, const Progress& progress = {});

} // namespace voxray
