#include "app/project/measures/table.hpp"

#include "app/project/coordinates.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/measures/values.hpp"
#include "compute/volume/digits.hpp"

namespace voxray {
namespace {

QStringList titlesOfMeasureTable(const World& world) {
    const auto in = [&](const QString& title, const QString& power = {}) {
        return world.unit.empty() ? title : title + " (" + textCellOf(world.unitText()) + power + ')';
    };
    return {"Measure", "Name",       "Kind",      "Axes",          in("X"),     in("Y"),
            in("Z"),   in("Length"), "Angle (°)", in("Area", "²"), "Values of", "Timepoint",
            "Voxels",  "Mean",       "Deviation", "Minimum",       "Maximum",   "Unit of values"};
}

QStringList cellsOfShape(const Project& project, std::size_t index) {
    const Measure& measure = project.annotations.measures[index];
    const glm::dvec3 centre = inShownAxes(project.world, centreOf(measure));
    const bool hasArea = isRegion(measure.kind);
    QStringList cells{QString::number(index + 1), textCellOf(QString::fromStdString(measure.name)),
                      infoOf(measure.kind).name, axisLettersOf(project.world)};
    const double length = hasArea                                 ? perimeterOf(measure)
                          : measure.kind == MeasureKind::Distance ? lengthOf(measure)
                                                                  : NAN;
    for (const double number :
         {centre.x, centre.y, centre.z, length, measure.kind == MeasureKind::Angle ? degreesOf(measure) : std::nan(""),
          hasArea ? FlatRegion(measure).area() : std::nan("")})
        cells.append(numberCellOf(number));
    return cells;
}

QStringList cellsOfValues(const MeasuredChannel& channel, int timepoint, const RegionStatistics& values) {
    QStringList cells{textCellOf(channel.name), QString::number(channel.at(timepoint).field.timepoint + 1),
                      numberCellOf(values.voxels)};
    for (const double number : {values.mean, values.deviation, values.range.low, values.range.high})
        cells.append(values.voxels > 0 ? numberCellOf(number, digitsToTellApart(values.range, 12)) : "");
    return cells << textCellOf(channel.unit());
}

} // namespace

TableRows tableOfMeasures(const Project& project, const Progress& progress) {
    const std::vector<Measure>& measures = project.annotations.measures;
    const std::vector<MeasuredChannel> channels = measuredChannelsOf(project);
    const int timepoint = project.views.timepoint;
    TableRows rows{titlesOfMeasureTable(project.world)};
    for (std::size_t index = 0; index < measures.size(); ++index) {
        const Measure& measure = measures[index];
        if (measure.kind == MeasureKind::Text || measure.kind == MeasureKind::Arrow) continue;
        const QStringList shape = cellsOfShape(project, index);
        if (!hasValues(measure) || channels.empty()) {
            rows.push_back(shape + QStringList(rows.front().size() - shape.size()));
            continue;
        }
        const MeasuredValues values =
            measuredValuesOf(measure, channels, timepoint, partOf(progress, index, measures.size()));
        for (std::size_t channel = 0; channel < channels.size(); ++channel)
            rows.push_back(shape + cellsOfValues(channels[channel], timepoint, values[channel]));
    }
    return rows;
}

} // namespace voxray
