#pragma once

#include "app/formats/readers/arrays/array_box.hpp"
#include "compute/volume/memory_source.hpp"

#include <QJsonObject>
#include <QStringList>

namespace voxray {

inline constexpr std::size_t mostAxes = 5;

/// The first three are also the indices of a vector's parts.
enum class AxisRole { X, Y, Z, Channel, Time };

/// What a file says of an axis. Either part may be empty.
struct AxisLabel {
    QString name; ///< such as "x"
    QString type; ///< "space", "channel", "time", or one of the file's own
};

/// The strings of a JSON list, as the names of axes.
std::vector<AxisLabel> axisLabels(const QJsonValue& names);

/// The role of each of up to `mostAxes` axes: by its label, else by NumPy's order of time, channel, z, y and x. Labels
/// count only if there is one for each axis. Sets the sizes in `info`, and warns there of a guess.
std::vector<AxisRole> assignAxes(const Extents& shape, std::vector<AxisLabel> labels, VolumeInfo& info);

/// Of voxels that are stored with these axes, slowest first.
VoxelStrides stridesOf(const Extents& shape, const std::vector<AxisRole>& roles);

/// The same voxels along an array's axes.
ArrayBox arrayBoxOf(const VoxelBox& box, const std::vector<AxisRole>& roles);

/// The lengths of the x, y and z axes of a shape.
glm::ivec3 spatialPartOf(const Extents& shape, const std::vector<AxisRole>& roles);

/// The attributes that `placeByAttributes` heeds.
QStringList spacingAttributes();

/// Sets spacing and unit from the attributes that programs customarily put on a plain array. False if
/// there are none.
bool placeByAttributes(const QJsonObject& attributes, const std::vector<AxisRole>& roles, VolumeInfo& info);

/// An array for a list of series, such as "raw (16×64×64)".
QString labelOf(const QString& name, const Extents& shape);

} // namespace voxray
