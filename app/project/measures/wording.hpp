// Measured numbers, rounded for people to read. Tables keep all digits.
#pragma once

#include "app/project/project.hpp"
#include "compute/volume/regions.hpp"

namespace voxray {

/// With four digits, or more where values of that range would look alike. Whole numbers are given in full.
QString textOfValue(double value, const ValueRange& among = {});

/// The mean and the deviation, both to the decimal that the deviation makes worth reading.
std::array<QString, 2> textsOfMoments(const RegionStatistics& statistics);

/// Such as "54.2 ± 8.1 HU", or "54 HU" for one voxel.
QString textOfStatistics(const RegionStatistics& statistics, const QString& unit);

/// A layer's name for where there is little room: without a file's suffixes, and without its middle if it is long.
QString shortNameOf(QString name);

/// The world's, or else "voxels" if they are cubes of edge 1.
QString unitOfLength(const Project& project);
QString textOfLength(const Project& project, double length);

/// Its length, angle or area, such as "12.5 mm" or "90.0°". Empty if it has none of those.
QString textOfSize(const Project& project, const Measure& measure);

} // namespace voxray
