#pragma once

#include "app/project/settings/setting.hpp"
#include "compute/ct/options.hpp"

#include <QStringList>

namespace voxray {

/// A file, or else the numbers of a circular scan. Lengths are in millimetres.
struct GeometryOptions {
    QString file;
    std::optional<double> sourceToAxis;
    std::optional<double> sourceToDetector;
    bool isParallel = false;
    std::optional<double> arcDegrees;
    std::optional<double> startDegrees;
    std::optional<double> pitch;
    std::optional<double> laminographyDegrees;
    std::optional<glm::dvec3> isocentre;
    std::optional<glm::dvec2> pixel;
    std::optional<glm::dvec2> detectorOrigin; ///< the first pixel's centre, for RTK's matrices

    bool isCircular() const {
        return sourceToAxis || sourceToDetector || isParallel || arcDegrees || startDegrees || pitch ||
               laminographyDegrees || isocentre;
    }

    bool operator==(const GeometryOptions&) const = default;
};

/// How counts become line integrals.
struct Calibration {
    QString flat;
    QString dark;
    std::optional<double> whiteLevel; ///< 0 says that the projections are line integrals

    bool operator==(const Calibration&) const = default;
};

/// What can change without the scan being read again.
struct ReconstructionOptions {
    std::optional<double> centreColumn;
    bool findsCentre = false;
    std::optional<double> tiltDegrees;
    int every = 1;
    std::optional<Method> method;
    FilterWindow filter = FilterWindow::Ramp;
    Iterating iterating;
    bool removesRings = false;
    Hardening hardening{1};
    std::optional<double> deltaOverBeta;
    std::optional<double> energyKeV;
    std::optional<double> propagationMm;
    bool leavesUnmasked = false;
    QString like;
    std::optional<glm::ivec3> gridSize;
    std::optional<glm::dvec3> voxelSize;

    bool operator==(const ReconstructionOptions&) const = default;
};

/// All that decides a reconstruction but its projections.
struct ScanSettings {
    GeometryOptions geometry;
    Calibration calibration;
    ReconstructionOptions reconstruction;

    bool operator==(const ScanSettings&) const = default;
};

struct ScanFiles {
    QStringList projections; ///< none if the geometry's file names them, or none were found
    ScanSettings settings;

    bool operator==(const ScanFiles&) const = default;
};

const Settings<GeometryOptions>& geometrySettings();
/// Of the calibration too.
const Settings<ScanSettings>& reconstructionSettings();
/// Those two lists as one, as a scene keeps them.
const Settings<ScanSettings>& scanSettings();

/// The paths among them, by their setting.
std::vector<std::pair<const Setting<ScanSettings>*, QString>> filesOf(const ScanSettings& settings);

} // namespace voxray
