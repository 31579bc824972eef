#pragma once

#include "compute/ct/geometry.hpp"
#include "compute/volume/volume.hpp"

#include <QStringList>

namespace voxray {

inline constexpr int maxViews = 100'000;

/// What a geometry file says.
struct GeometryFile {
    ScanGeometry views;
    bool isInDetectorMm = false; ///< the matrices lead to millimetres on the detector, instead of to pixels
    /// A numbered table's: what number each of `views` has, and how many views it says that there are.
    std::vector<int> numbers;
    std::optional<int> statedCount;
    std::optional<int> firstNumber; ///< where the format says, and the table does not begin at 0

    // What a scanner's own file adds.
    std::vector<ScanGeometry> otherReadings; ///< where the signs of its numbers are not certain
    std::optional<glm::ivec2> detector;
    std::optional<double> whiteLevel;
    std::optional<VolumeInfo> grid;
    QStringList projections;
};

/// Whether it begins like one of the four kinds.
bool holdsScanGeometry(const QString& path);

/// Throws `Error`, which names the file and the cause.
GeometryFile readScanGeometry(const QString& path);

/// A matrix for each projection, of which there may be any number if `count` is not given. Views that are missing from
/// a numbered table get none. Throws `Error` if the counts differ.
ScanGeometry viewsFor(const GeometryFile& file, std::optional<int> count);

/// As plain matrices.
void writeGeometry(const ScanGeometry& geometry, const QString& path);

// The kinds. Each throws `Error` with the cause.
GeometryFile readMatrixTable(const QString& text);
GeometryFile readProjtable(const QString& text);
GeometryFile readRtkGeometry(const QString& text);
GeometryFile readXtekct(const QString& text, const QString& path);

/// The numbers of a line, however they are separated and spelled: none if it is blank or a comment, and nothing if it
/// has other words.
std::optional<std::vector<double>> numbersOfLine(QString line);

/// For a message about too many numbers: "; " and the way out, if decimal commas may be the cause.
std::string adviceOnCommasIn(const QString& numbers);

/// Row by row. Nothing if it has a NaN, or only zeros.
std::optional<ProjectionMatrix> matrixOfNumbers(std::span<const double> twelve);

} // namespace voxray
