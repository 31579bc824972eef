#pragma once

#include "compute/volume/volume.hpp"

#include <QByteArray>

// What neither ImageJ's description nor OME-XML can hold, as JSON in a private tag of the first page. Other programs
// pass over that tag, and drop it when they write the image again.
namespace voxray {

inline constexpr int voxrayRecordTag = 65273;

/// What the description says instead: axes along x, y and z, with the position only if they were there already.
glm::dmat4 gridWithoutDirections(const VolumeInfo& info);

/// For a file whose first page has that description.
QByteArray voxrayRecordOf(const VolumeInfo& info, const QByteArray& description);

/// Given what the description says. A record of another grid or of a later version is passed over, with a warning. If
/// only the description's other contents were edited, they count for more than the record's.
void applyVoxrayRecord(const QByteArray& record, const QByteArray& description, VolumeInfo& info);

} // namespace voxray
