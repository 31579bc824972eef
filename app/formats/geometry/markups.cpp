#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/geometry/table_rows.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

// 3D Slicer's markups, in the older .fcsv and in .mrk.json.
namespace voxray {
namespace {

void addMarkup(const QJsonObject& markup, Geometry& points) {
    // The unit is a symbol, or a coded entry that begins with one.
    const QJsonValue stated = markup["coordinateUnits"];
    const LengthUnit unit = lengthUnit((stated.isArray() ? stated[0] : stated).toString("mm"));
    if (points.positions.empty()) points.unit = unit.symbol;
    const double scale = inUnit(1, unit, lengthUnit(QString::fromStdString(points.unit)), points.warnings);
    const double sign = markup["coordinateSystem"].toString().toUpper() == "RAS" ? -1 : 1;

    const std::size_t first = points.positions.size();
    for (const QJsonValue entry : markup["controlPoints"].toArray()) {
        const QString status = entry["positionStatus"].toString();
        if (status == "undefined" || status == "missing" || entry["position"].isUndefined()) continue;
        const auto coordinate = [&](int axis) { return scale * entry["position"][axis].toDouble(NAN); };
        addVertex(points, glm::dvec3(sign * coordinate(0), sign * coordinate(1), coordinate(2)));
        points.names.push_back(entry["label"].toString().toStdString());
    }
    const QString type = markup["type"].toString();
    if (type == "Line" || type == "Angle" || type.endsWith("Curve")) joinVerticesFrom(points, first);
    if (type == "ClosedCurve" && points.positions.size() > first + 2)
        points.segments.emplace_back(points.positions.size() - 1, first);
}

} // namespace

bool beginsMarkups(const GeometryBytes& start) {
    static const QRegularExpression mark(R"(markups-schema|"markups"\s*+:\s*+\[)");
    return start.path.endsWith(".mrk.json", Qt::CaseInsensitive) ||
           stringOf(start.bytes.substr(0, 1024)).contains(mark);
}

Geometry readMarkups(const GeometryBytes& file) {
    QJsonParseError failure;
    const QJsonDocument document = QJsonDocument::fromJson(textOf(file.shared()).toUtf8(), &failure);
    if (failure.error != QJsonParseError::NoError)
        throw damagedGeometry("its JSON is wrong at byte " + std::to_string(failure.offset) + " (" +
                              failure.errorString().toStdString() + ')');
    Geometry points{.kind = Geometry::Kind::Points, .hasOrientation = true};
    for (const QJsonValue markup : document["markups"].toArray()) addMarkup(markup.toObject(), points);
    return points;
}

Geometry readFiducials(const GeometryBytes& file) {
    const QString text = textOf(file.shared());
    const auto field = [&](const QString& key) {
        const QRegularExpression line("#\\h*+" + key + R"(\h*+=\h*+([^\r\n"]*+))");
        return line.match(text).captured(1).remove(' ');
    };
    // Older versions number the spaces.
    const QString space = field("CoordinateSystem").section(',', 0, 0).toUpper();
    const bool isLps = space == "LPS" || space == "1";
    if (!isLps && !space.isEmpty() && space != "RAS" && space != "0")
        throw Error("its coordinate system is " + inQuotes(space) + ", which cannot be placed; save it in RAS or LPS");
    const QStringList headings = field("columns").split(',');
    const auto columnOf = [&](const char* heading, std::size_t usual) {
        return headings.contains(heading) ? static_cast<std::size_t>(headings.indexOf(heading)) : usual;
    };
    const std::array axes{columnOf("x", 1), columnOf("y", 2), columnOf("z", 3)};
    const std::size_t label = columnOf("label", 11);

    Geometry points{.kind = Geometry::Kind::Points, .unit = "mm", .hasOrientation = true};
    const std::string utf8 = text.toStdString();
    for (TableRows rows(utf8, ','); rows.next();) {
        if (rows.cell(0).starts_with('#')) continue;
        const auto coordinate = [&](std::size_t column) {
            const std::optional<double> number = rows.number(column);
            if (!number) throw rows.notNumber(column);
            return *number;
        };
        addVertex(points, glm::dvec3{coordinate(axes[0]), coordinate(axes[1]), coordinate(axes[2])});
        points.names.emplace_back(rows.cell(label));
    }
    if (!isLps) placeFromRas(points);
    return points;
}

} // namespace voxray
