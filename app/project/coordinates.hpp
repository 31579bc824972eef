// How positions and lengths are worded for the user. They are kept in LPS whatever is shown.
#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// From LPS to RAS, or back. It is a half turn, so it holds for shifts, normals and angles about the axes too.
inline glm::dvec3 swappedLpsAndRas(glm::dvec3 vector) {
    return {0 - vector.x, 0 - vector.y, vector.z};
}

/// From world space to the axes that the user sees, or back.
inline glm::dvec3 inShownAxes(const World& world, glm::dvec3 vector) {
    return world.showsRas ? swappedLpsAndRas(vector) : vector;
}

/// Where the shown axes point: "RAS" or "LPS", or "xyz" where there is no anatomy.
QString axisLettersOf(const World& world);

/// With a true minus sign, and none before zero.
QString textWithDecimals(double number, int decimals);

/// Such as "RAS −40.0, 12.5, 8.0 mm", to a tenth of the finest voxel.
QString textOfPosition(const Project& project, glm::dvec3 point);

/// Such as "z = −12.0 mm (I)": the coordinate along the nearest axis, and the side of the origin on which that lies. Of
/// an oblique plane it is taken in line with the middle of the world's grid, so that all points of a plane give the
/// same.
QString textOfPlanePosition(const Project& project, glm::dvec3 point, glm::dvec3 normal);

/// The same without idle zeros, in three ever shorter forms: "z = −12 mm (I)", "12 mm I" and "12 I", or where there is
/// no side, "z = 4 µm", "z 4 µm" and "z 4".
QStringList captionsOfPlanePosition(const Project& project, glm::dvec3 point, glm::dvec3 normal);

} // namespace voxray
