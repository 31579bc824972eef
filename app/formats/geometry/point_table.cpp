#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"
#include "app/formats/geometry/table_rows.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QFile>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace voxray {
namespace {

using PointColumn = std::optional<std::size_t>;

struct PointColumns {
    std::array<PointColumn, 3> axes; ///< z may be missing
    PointColumn name, radius, diameter, value, space, unit;
    QString statedSpace, statedUnit; ///< by the headings
    bool hasHeader = true;
};

struct PointHeading {
    QString key; ///< its `keyword`, without units and spaces
    QString space, unit;
};

/// "ras", "lps" or nothing.
QString spaceNamed(const QString& word) {
    static const QRegularExpression ras("^(ras|mni\\d*|tal|talairach)$");
    return word.contains(ras) ? "ras" : word == "lps" ? word : QString();
}

/// Such as "x", "Centroid x (µm)", "MNI_X" and "x [mm]".
PointHeading pointHeadingOf(const std::string& cell) {
    static const QRegularExpression gap(R"([^\p{L}\p{N}\x{fffd}]+)"), joined("^(mni|ras|lps|tal)([xyz])$");
    PointHeading heading;
    const QStringList words = stringOf(std::string_view(cell).substr(0, 100))
                                  .toLower()
                                  .replace(joined, "\\1 \\2")
                                  .split(gap, Qt::SkipEmptyParts);
    for (const QString& word : words) {
        const LengthUnit unit = lengthUnit(word);
        if (words.size() > 1 && !spaceNamed(word).isEmpty())
            heading.space = spaceNamed(word);
        else if (words.size() > 1 && (unit.metres || unit.symbol.empty()))
            heading.unit = QString::fromStdString(unit.symbol);
        else
            heading.key += word;
    }
    return heading;
}

std::optional<PointColumns> columnsOfHeader(const std::vector<std::string>& cells) {
    std::vector<PointHeading> headings(cells.size());
    std::ranges::transform(cells, headings.begin(), pointHeadingOf);
    const auto find = [&](const QStringList& keys) -> PointColumn {
        for (const QString& key : keys)
            if (const auto found = std::ranges::find(headings, key, &PointHeading::key); found != headings.end())
                return found - headings.begin();
        return std::nullopt;
    };
    PointColumns columns;
    const auto tryAxes = [&](const QString& x, const QString& y, const QString& z, const char* space = "") {
        if (columns.axes[0] || !find({x}) || !find({y}) || (*space && !find({z}))) return;
        columns.axes = {find({x}), find({y}), find({z})};
        columns.statedSpace = *space ? space : headings[*columns.axes[0]].space;
    };
    for (const QString stem : {"", "position", "pos", "centroid", "centre", "center", "coordinate", "coord", "world",
                               "point", "points", "location", "peak"}) {
        tryAxes(stem + 'x', stem + 'y', stem + 'z');
        tryAxes('x' + stem, 'y' + stem, 'z' + stem);
    }
    tryAxes("xm", "ym", "zm"); // ImageJ's centre of mass
    tryAxes("r", "a", "s", "ras");
    tryAxes("l", "p", "s", "lps");
    // napari and scikit-image number an array's axes, of which x is the last.
    for (const QString stem : {"axis", "centroid"})
        for (int last = 4; last > 0; --last)
            tryAxes(stem + QString::number(last), stem + QString::number(last - 1), stem + QString::number(last - 2));
    if (!columns.axes[0]) return std::nullopt;

    columns.statedUnit = headings[*columns.axes[0]].unit;
    columns.name = find({"name", "label", "electrode", "contact", "channel", "landmark", "region", "roi", "id"});
    columns.radius = find({"radius"});
    columns.diameter = find({"diameter"});
    columns.value = find({"value", "values", "intensity", "score", "weight", "amplitude", "mean"});
    columns.space = find({"coordinates", "axes", "space", "coordinatesystem"});
    columns.unit = find({"unit", "units"});
    return columns;
}

/// Three numbers, perhaps with a fourth as their value, and a name before or after them.
std::optional<PointColumns> columnsOfBareRow(const TableRows& row) {
    std::string kinds;
    for (std::size_t column = 0; column < row.cells().size(); ++column) kinds += row.number(column) ? '1' : 'a';
    if (kinds == "111") return PointColumns{.axes = {0, 1, 2}, .hasHeader = false};
    if (kinds == "111a") return PointColumns{.axes = {0, 1, 2}, .name = 3, .hasHeader = false};
    if (kinds == "a111") return PointColumns{.axes = {1, 2, 3}, .name = 0, .hasHeader = false};
    if (kinds == "1111") return PointColumns{.axes = {0, 1, 2}, .value = 3, .hasHeader = false};
    if (kinds == "a1111") return PointColumns{.axes = {1, 2, 3}, .name = 0, .value = 4, .hasHeader = false};
    return std::nullopt;
}

/// Whether the first column counts the rows, from 0 or 1.
bool countsRows(TableRows rows) {
    const double first = *rows.number(0);
    double count = 1;
    for (; count < 20 && rows.next(); ++count)
        if (rows.number(0) != first + count) return false;
    return (first == 0 || first == 1) && count > 1;
}

struct PointTable {
    TableRows rows; ///< before the first point
    PointColumns columns;
};

std::optional<PointTable> findPointTable(std::string_view text) {
    constexpr int mostTitleRows = 30;
    constexpr std::size_t mostColumns = 2000;
    constexpr std::array separators{'\t', ';', ',', '|', ' '};
    for (const char separator : separators) {
        TableRows rows(text, separator);
        for (int row = 0; row < mostTitleRows && rows.next() && rows.cells().size() <= mostColumns; ++row) {
            if (rows.cells().size() < 2 || rows.number(1)) continue;
            const std::optional<PointColumns> columns = columnsOfHeader(rows.cells());
            if (!columns) continue;
            // A title may speak of x and y too, but no numbers stand under its words.
            TableRows below = rows;
            for (int ahead = 0; ahead < mostTitleRows && below.next(); ++ahead) {
                if (below.number(columns->axes[0]) || spellsWord(below.cell(columns->axes[0]), "n/a"))
                    return PointTable{rows, *columns};
                if (ahead == 0 && columnsOfHeader(below.cells())) break;
            }
            if (columns->axes[2] && separator != ' ') return PointTable{rows, *columns};
        }
    }
    for (const char separator : separators) {
        TableRows rows(text, separator), before = rows;
        for (int row = 0; row < mostTitleRows && rows.next(); ++row, before = rows) {
            if (rows.cell(0).starts_with('#') || rows.cells().size() < 3) continue;
            std::optional<PointColumns> columns = columnsOfBareRow(rows);
            if (!columns && separator != ' ') break; // a header, which names other things
            if (!columns) continue;
            if (!before.cell(0).starts_with('#') && before.cells().size() >= rows.cells().size()) break;
            if (columns->value == 3U && countsRows(rows)) columns = {.axes = {1, 2, 3}, .name = 0, .hasHeader = false};
            return PointTable{before, *columns};
        }
    }
    return std::nullopt;
}

bool saysNoPosition(std::string_view cell) {
    return cell.empty() || cell == "-" || spellsWord(cell, "n/a") || spellsWord(cell, "na") ||
           spellsWord(cell, "nan") || spellsWord(cell, "#n/a") || spellsWord(cell, "null");
}

bool sumsUpTable(std::string_view firstCell) {
    return std::ranges::any_of(std::array{"total", "sum", "mean", "average"},
                               [&](const char* word) { return spellsWord(firstCell, word); });
}

/// BIDS keeps it in a file beside the table.
QString bidsUnitOf(const QString& path) {
    QFile sidecar(path.left(path.lastIndexOf("electrodes.tsv", -1, Qt::CaseInsensitive)) + "coordsystem.json");
    if (!QFileInfo(sidecar).isFile() || !sidecar.open(QIODevice::ReadOnly)) return "mm";
    const QJsonObject fields = QJsonDocument::fromJson(sidecar.read(1'000'000)).object();
    for (const char* key : {"iEEGCoordinateUnits", "EEGCoordinateUnits"})
        if (QString unit = fields[key].toString(); !unit.isEmpty() && unit != "n/a") return unit;
    return "mm";
}

void addTablePoint(const TableRows& row, const PointColumns& columns, Geometry& points) {
    glm::dvec3 position(0);
    for (int axis = 0; axis < 3 && columns.axes[axis]; ++axis) {
        const std::optional<double> number = row.number(columns.axes[axis]);
        if (!number || !std::isfinite(*number)) throw row.notNumber(*columns.axes[axis]);
        position[axis] = *number;
    }
    // A table may mix spaces, so each row has its say.
    const QString own = columns.space ? spaceNamed(keyword(stringOf(row.cell(columns.space)))) : QString();
    const QString& space = own.isEmpty() ? columns.statedSpace : own;
    points.hasOrientation |= !space.isEmpty();
    addVertex(points, space == "ras" ? position * glm::dvec3(-1, -1, 1) : position);
    if (columns.name) points.names.emplace_back(row.cell(columns.name));
    if (columns.radius || columns.diameter)
        points.radii.push_back(static_cast<float>(columns.radius ? row.number(columns.radius).value_or(0)
                                                                 : row.number(columns.diameter).value_or(0) / 2));
    if (columns.value) points.values.push_back(static_cast<float>(row.number(columns.value).value_or(NAN)));
    if (columns.unit && points.positions.size() == 1)
        if (const LengthUnit unit = lengthUnit(stringOf(row.cell(columns.unit))); unit.metres)
            points.unit = unit.symbol;
}

} // namespace

bool beginsPointTable(const GeometryBytes& start) {
    const std::string text = textOf(start.shared()).toStdString();
    const std::optional<PointTable> table = findPointTable(text);
    if (!table) return false;
    if (table->columns.hasHeader) return true;
    // Four numbers in a row may as well be a matrix's, or a label and its colour.
    TableRows rows = table->rows;
    rows.next();
    if (rows.cells().size() == 3 || !rows.number(0) || !rows.number(3)) return true;
    if (start.path.contains(".txt", Qt::CaseInsensitive)) return false;
    std::size_t count = 0;
    bool areBytes = true;
    do {
        ++count;
        for (std::size_t column = 1; column < 4; ++column)
            areBytes = areBytes && (rows.cell(column).empty() || parseNumber<std::uint8_t>(rows.cell(column)));
    } while (rows.next());
    return count > 4 && !areBytes;
}

Geometry readPointTable(const GeometryBytes& file) {
    const std::string text = textOf(file.shared()).toStdString();
    std::optional<PointTable> table = findPointTable(text);
    if (!table) throw Error("it has no columns of coordinates; head them x, y and z");
    auto& [rows, columns] = *table;
    if (QFileInfo(file.path).fileName().contains("electrodes.tsv", Qt::CaseInsensitive)) {
        if (columns.statedSpace.isEmpty()) columns.statedSpace = "ras";
        if (columns.statedUnit.isEmpty()) columns.statedUnit = bidsUnitOf(file.path);
    }
    if (columns.statedUnit.isEmpty() && !columns.statedSpace.isEmpty()) columns.statedUnit = "mm";

    Geometry points{.kind = Geometry::Kind::Points, .unit = lengthUnit(columns.statedUnit).symbol};
    std::size_t unplaced = 0;
    for (std::size_t row = 0; rows.next(); ++row) {
        if (row % 4096 == 0) report(file.progress, 1 - double(rows.bytesLeft()) / double(text.size()));
        const std::string_view x = rows.cell(columns.axes[0]);
        const bool hasNumbers = rows.number(columns.axes[0]) || rows.number(columns.axes[1]);
        if (rows.cell(0).starts_with('#') && !(hasNumbers && columns.name == 0U)) continue;
        if (sumsUpTable(rows.cell(0)) || (saysNoPosition(x) && saysNoPosition(rows.cell(columns.axes[1]))))
            ++unplaced;
        else if (hasNumbers || !points.positions.empty()) // else it is one more row of the header, as TrackMate has
            addTablePoint(rows, columns, points);
    }
    if (unplaced > 0)
        points.warnings.emplace_back("rows that are totals or have no position are left out: " +
                                     std::to_string(unplaced));
    if (!columns.axes[2]) points.warnings.emplace_back("it has no column for z, which is taken as 0");
    return points;
}

} // namespace voxray
