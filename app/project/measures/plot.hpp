// Values along a line, or over time.
#pragma once

#include "app/project/files/table_file.hpp"
#include "app/project/project.hpp"

namespace voxray {

enum class PlotKind { Profile, TimeCourse };

struct Curve {
    QString name;    ///< in a table
    QString caption; ///< in a picture
    QString unit;
    std::optional<glm::dvec3> colour; ///< its layer's, if that has one
    std::size_t pen = 0;              ///< else those with the same look the same
    std::size_t chart = 0;
    QString nameOfPen;          ///< if its chart's title says the rest of its name
    std::vector<double> values; ///< NaN for a gap
};

struct Plot {
    QString title;
    QString xTitle;        ///< with its unit
    QStringList yTitles;   ///< one for each chart
    std::vector<double> x; ///< ascending
    std::vector<Curve> curves;
};

/// A line has a profile. A point or a region has a time course.
bool canPlot(PlotKind kind, const Measure& measure);

/// The indices of all such measures.
std::vector<std::size_t> plottableMeasuresOf(const Project& project, PlotKind kind);

/// A profile is of one measure. It is interpolated linearly, with a sample for each voxel of the finest layer. A time
/// course has the mean of each measure at each timepoint. Throws `Error` if no visible layer has such values.
Plot plotOf(const Project& project, PlotKind kind, std::span<const std::size_t> measures,
            const Progress& progress = {});

/// A row for each x, and a column for each curve.
TableRows tableOf(const Plot& plot);

/// Such as "Mean (HU)".
QString titleWithUnit(const QString& name, const QString& unit);

} // namespace voxray
