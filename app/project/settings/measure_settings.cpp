#include "app/project/measures/shapes.hpp"
#include "app/project/settings/declare.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/views.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

/// A distance and an angle are told by their number of points. Other kinds have their name before those.
QJsonArray jsonOfMeasures(const std::vector<Measure>& measures) {
    QJsonArray rows;
    for (const Measure& measure : measures) {
        QJsonArray row = rowOfPoints(measure.points);
        if (measure.kind > MeasureKind::Angle) row.prepend(infoOf(measure.kind).name);
        rows.append(row);
    }
    return rows;
}

Measure measureThrough(MeasureKind kind, const QJsonArray& numbers) {
    std::size_t count = infoOf(kind).points;
    if (kind == MeasureKind::Freehand) count = std::max<std::size_t>(count, (numbers.size() + 2) / 3);
    if (count > maxFreehandPoints) throw UsageError(QString("expected at most %1 points").arg(maxFreehandPoints));
    return {kind, pointsOfRow(numbers, static_cast<int>(count))};
}

std::vector<Measure> measuresFromJson(const QJsonValue& value) {
    QStringList kinds;
    for (const MeasureKindInfo& kind : measureKinds()) kinds.append(kind.name);
    std::vector<Measure> measures;
    for (const auto& entry : rowsFromJson(value, maxMeasures)) {
        QJsonArray row = entry.toArray();
        MeasureKind kind = row.size() > 6 ? MeasureKind::Angle : MeasureKind::Distance;
        if (row.at(0).isString()) kind = static_cast<MeasureKind>(choiceFrom(row.takeAt(0).toString(), kinds));
        measures.push_back(measureThrough(kind, row));
    }
    return measures;
}

std::string measureNameFrom(const QJsonValue& value) {
    const QString name = stringFromJson(value).simplified();
    if (name.size() > longestMeasureName)
        throw UsageError(QString("expected a name of at most %1 characters").arg(longestMeasureName));
    return name.toStdString();
}

/// Apart from the shapes, so that a picture's scene can keep those and lose these.
Setting<Project> namesSetting() {
    const auto get = [](const Project& project) {
        QJsonArray names;
        for (const Measure& measure : project.annotations.measures) names.append(QString::fromStdString(measure.name));
        while (!names.isEmpty() && names.last().toString().isEmpty()) names.removeLast();
        return names;
    };
    const auto set = [](Project& project, const QJsonValue& value) {
        if (!value.isArray()) throw UsageError("expected a list");
        std::vector<Measure>& measures = project.annotations.measures;
        const QJsonArray names = value.toArray();
        if (!project.layers.empty() && names.size() > std::ssize(measures))
            throw UsageError(QString("expected at most %1, one for each measure").arg(measures.size()));
        for (qsizetype index = 0; index < std::ssize(measures); ++index)
            measures[index].name = index < names.size() ? measureNameFrom(names[index]) : "";
    };
    Setting<Project> setting = OfProject::derived({.name = "measure-names",
                                                   .type = SettingType::Text,
                                                   .valueName = "NAMES",
                                                   .help = "of those, in order, with ; between them"},
                                                  get, set);
    setting.parse = [](const QString& text) { return QJsonArray::fromStringList(text.split(';')); };
    return setting;
}

/// To the right and up in the slice that the layout shows alone, or in the axial one. A normal turns them the least.
glm::dmat3 axesOfRegion(const Project& project, const QJsonValue& normal) {
    const auto axesOf = [&](Pane pane) {
        return project.layers.empty() ? glm::dmat3(1) : glm::dmat3(cameraOfPane(project, pane).worldFromView());
    };
    if (normal.isUndefined()) {
        const Pane first = project.layers.empty() ? Pane::Axial : cellsOf(project).front().pane;
        return axesOf(isSlice(first) ? first : Pane::Axial);
    }
    glm::dvec3 out = vectorFromJson(normal, coordinates);
    if (glm::length(out) < 1e-30) throw UsageError("expected a normal that has a length");
    out = glm::normalize(out);
    const glm::dvec3 level = std::abs(out.x) > 0.71 ? glm::dvec3(0, 1, 0) : glm::dvec3(1, 0, 0);
    const glm::dvec3 right = glm::normalize(level - out * glm::dot(level, out));
    return {right, glm::cross(out, right), out};
}

/// A flag that adds one measure. A circle or a rectangle has `sizes` lengths after its centre.
Setting<Project> addingSetting(MeasureKind kind, const QString& numbers, const QString& help, int sizes = 0) {
    const auto add = [=](Project& project, const QJsonValue& value) {
        Measure measure;
        if (sizes == 0) {
            measure = measureThrough(kind, value["points"].toArray());
        } else {
            const std::vector<double> size = numbersFromJson(value["size"], sizes, lengthBounds);
            measure = regionAbout(kind, vectorFromJson(value["points"], coordinates),
                                  glm::dvec2(size.front(), size.back()) / static_cast<double>(sizes),
                                  axesOfRegion(project, value["normal"]));
        }
        if (isRegion(kind) && (FlatRegion(measure).isDegenerate() || FlatRegion(measure).warp() > 0.01))
            throw UsageError("expected a region that has an area, and lies in one plane");
        measure.name = measureNameFrom(value["name"].toString());
        if (kind == MeasureKind::Text && measure.name.empty()) throw UsageError("expected WORDS=X,Y,Z");
        addMeasure(project.annotations, std::move(measure));
    };
    Setting<Project> setting =
        OfProject::derived({.name = infoOf(kind).name,
                            .valueName = (kind == MeasureKind::Text ? "WORDS=" : "[NAME=]") + numbers,
                            .help = help,
                            .isInWorldAxes = true},
                           {}, add);
    setting.parse = [=](const QString& text) {
        const qsizetype equals = text.lastIndexOf('=');
        QVariantList all;
        for (const QString& part : text.mid(equals + 1).replace(';', ',').split(',')) all.append(numberFrom(part));
        const auto part = [&](qsizetype first, qsizetype count) {
            return QJsonArray::fromVariantList(all.mid(first, count));
        };
        QJsonObject parts{{"name", text.left(std::max<qsizetype>(equals, 0))}, {"points", part(0, sizes > 0 ? 3 : -1)}};
        if (sizes == 0) return parts;
        if (all.size() != 3 + sizes && all.size() != 6 + sizes)
            throw UsageError("expected " + numbers + ", and perhaps a normal NX,NY,NZ");
        parts.insert("size", part(3, sizes));
        if (all.size() > 3 + sizes) parts.insert("normal", part(3 + sizes, 3));
        return parts;
    };
    return setting;
}

} // namespace

Settings<Project> measureSettings() {
    using enum MeasureKind;
    const QString inSlice = ", in the slice's plane or across a normal NX,NY,NZ that follows";
    return {
        OfProject::member(
            PART(world.showsRas),
            {.name = "show-coordinates",
             .choices = {"lps", "ras"},
             .help = "in which axes the window and pictures give positions: %1",
             .otherwise = "ras for NIfTI and MGH",
             .isViewpoint = true,
             .row = {.section = Section::Slices,
                     .title = "Axes",
                     .choiceTitles = {"LPS (DICOM)", "RAS (NIfTI, MNI)"},
                     .isShown = [](const Project& project,
                                   const Layer&) { return project.world.hasOrientation || project.world.showsRas; }}}),
        OfProject::member(PART(annotations.measures),
                          {.name = "measures",
                           .valueName = "POINTS",
                           .help = "two points X,Y,Z,X,Y,Z for a distance or three for an angle, with ; between "
                                   "measures; they replace a scene's",
                           .isInWorldAxes = true},
                          jsonOfMeasures, measuresFromJson),
        namesSetting(),
        addingSetting(Distance, "POINTS", "add a distance between two points; this and the next may be repeated"),
        addingSetting(Angle, "POINTS", "add an angle at the second of three points"),
        addingSetting(Circle, "X,Y,Z,R", "add a circle about a point" + inSlice, 1),
        addingSetting(Rectangle, "X,Y,Z,W,H", "add a rectangle about a point" + inSlice, 2),
        addingSetting(Freehand, "POINTS", "add a region with three or more corners in one plane"),
        addingSetting(Point, "X,Y,Z", "add a point"),
        addingSetting(Text, "X,Y,Z", "write at a point"),
        addingSetting(Arrow, "POINTS", "add an arrow from one point to another"),
        OfProject::member(PART(annotations.showsRegionValues), {.name = "region-values",
                                                                .help = "write each region's statistics beside it",
                                                                .row = {.title = "Show statistics on the slices"}})};
}

} // namespace voxray
