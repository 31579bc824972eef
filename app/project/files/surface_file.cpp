#include "app/project/files/surface_file.hpp"

#include "app/formats/blame.hpp"
#include "app/project/files/text_file.hpp"
#include "app/project/settings/json_values.hpp"

namespace voxray {
namespace {

constexpr int surfaceVersion = 1;

/// Reads the lists along `axis`, and all within them. `place` is such as "[2][0]".
void readControlPoints(const QJsonValue& value, int axis, const QString& place, SplineSurface& surface) {
    const auto complaint = [&](const QString& words) {
        return Error(("control_points" + place + ' ' + words).toStdString());
    };
    if (axis < 0) {
        try {
            return surface.controlPoints.push_back(vectorFromJson(value, {-1e30, 1e30}));
        } catch (const Error&) {
            throw complaint("is not a point of three numbers, such as [1, 2.5, 0]");
        }
    }
    const QJsonArray list = value.toArray();
    const auto count = static_cast<int>(list.size());
    if (surface.counts[axis] == 0) surface.counts[axis] = count;
    if (count != surface.counts[axis])
        throw complaint(
            QString("has %1 entries, but the first list like it has %2").arg(count).arg(surface.counts[axis]));
    if (count < (axis == 2 ? 1 : 2)) throw complaint("needs at least two entries, to span a surface");
    for (int index = 0; index < count; ++index)
        readControlPoints(list[index], axis - 1, place + '[' + QString::number(index) + ']', surface);
}

SplineSurface surfaceFrom(const QJsonObject& object, Notices& warnings) {
    const QJsonValue points = object.value("control_points");
    int depth = 0;
    for (QJsonValue inner = points; inner.isArray(); inner = inner.toArray().at(0)) ++depth;
    if (depth != 3 && depth != 4)
        throw Error(
            R"(it needs "control_points": a list of rows, each a list of [x, y, z]; or a list of such lists, for a surface that moves)");
    SplineSurface surface{.counts = {0, 0, depth == 4 ? 0 : 1}};
    surface.degree = object.contains("degree") ? object.value("degree").toInt() : 3;
    if (surface.degree < 1 || surface.degree > maxSplineDegree)
        throw Error(R"(its "degree" must be one whole number from 1 to 7, without quotes)");
    for (const QString& key : object.keys()) {
        const std::string named = '"' + key.left(40).toStdString() + '"';
        if (key.contains("knot") || key.contains("weight") || key.startsWith("degree_"))
            throw Error("it has " + named + ", but only uniform B-splines of one degree can be read");
        if (key != "version" && key != "degree" && key != "control_points")
            warnings.push_back("the unknown key " + named + " is passed over");
    }
    readControlPoints(points, depth - 2, {}, surface);
    if (std::ranges::count(surface.controlPoints, surface.controlPoints.front()) == std::ssize(surface.controlPoints))
        throw Error("all of its control points are the same, so they span no surface");
    return surface;
}

} // namespace

SplineSurface readSurface(const QString& path, Notices& warnings) {
    return blaming(path, [&] {
        return surfaceFrom(versionedObject(parseJson(readTextFile(path)).object(), surfaceVersion), warnings);
    });
}

void writeSurface(const SplineSurface& surface, const QString& path) {
    QJsonArray lists;
    for (const glm::dvec3& point : surface.controlPoints) lists.append(jsonOfVector(point));
    for (int axis = 0; axis < (surface.moves() ? 2 : 1); ++axis) {
        QJsonArray grouped, group;
        for (const auto& entry : std::as_const(lists)) {
            group.append(entry);
            if (group.size() == surface.counts[axis]) grouped.append(std::exchange(group, {}));
        }
        lists = grouped;
    }
    writeTextFile(path,
                  readableJson({{"version", surfaceVersion}, {"degree", surface.degree}, {"control_points", lists}}));
}

} // namespace voxray
