#include "app/project/settings/declare.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

QJsonArray jsonOfMeasures(const std::vector<Measure>& measures) {
    QJsonArray rows;
    for (const Measure& measure : measures) rows.append(rowOfPoints(measure));
    return rows;
}

std::vector<Measure> measuresFromJson(const QJsonValue& value) {
    std::vector<Measure> measures;
    for (const auto& row : rowsFromJson(value, 10'000))
        measures.push_back(pointsOfRow(row, row.toArray().size() > 6 ? 3 : 2));
    return measures;
}

} // namespace

Settings<Project> measureSettings() {
    return {OfProject::member(
        PART(annotations.measures),
        {.name = "measures",
         .valueName = "POINTS",
         .help = "two points X,Y,Z,X,Y,Z for a distance or three for an angle, with ; between measures"},
        jsonOfMeasures, measuresFromJson)};
}

} // namespace voxray
