#pragma once

#include "compute/ct/view_filter.hpp"

#include <QMap>
#include <QString>

namespace voxray {

/// A file, or else the numbers of a circular scan. Lengths are in millimetres.
struct GeometryOptions {
    QString file;
    std::optional<double> sourceToAxis;
    std::optional<double> sourceToDetector;
    bool isParallel = false;
    std::optional<double> arcDegrees;
    std::optional<double> startDegrees;
    std::optional<glm::dvec3> isocentre;
    std::optional<glm::dvec2> pixel;
    std::optional<glm::dvec2> detectorOrigin; ///< the first pixel's centre, for RTK's matrices

    bool isCircular() const {
        return sourceToAxis || sourceToDetector || isParallel || arcDegrees || startDegrees || isocentre;
    }
};

struct ScanOptions {
    QString flat;
    QString dark;
    std::optional<double> whiteLevel; ///< 0 says that the projections are line integrals
    std::optional<double> centreColumn;
    bool findsCentre = false;
    Filtering filtering;
    bool leavesUnmasked = false;
    QString like;
    std::optional<glm::ivec3> gridSize;
    std::optional<glm::dvec3> voxelSize;
};

inline constexpr double usualWaterPerMm = 0.02;

struct ProjectingOptions {
    std::optional<glm::ivec2> detector;
    int views = 360;
    std::optional<bool> isHounsfield;
    double waterPerMm = usualWaterPerMm;
    double stepInVoxels = 0.5;
    QString savedGeometry;
};

/// The flags of a reconstruction with their text, as the window's panel and scene files hold them.
using ScanFlags = QMap<QString, QString>;

/// Whether that flag's text is a path.
inline bool namesFile(const QString& flag) {
    return flag == "geometry" || flag == "flat" || flag == "dark" || flag == "like";
}

} // namespace voxray
