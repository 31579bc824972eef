// Few of these tables have a header, and "1 Rib 1" looks like "37 Hippocampus_L 4101". So what a column holds is
// decided from all rows together.
#include "app/formats/label_table.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"
#include "app/formats/text_header.hpp"

#include <QRegularExpression>
#include <QSet>

#include <functional>

namespace voxray {
namespace {

struct LabelRow {
    LabelId id;
    QString name;
    QStringList colour; ///< three numbers or more, or one cell that spells all of it
};

using LabelRows = std::vector<LabelRow>;

constexpr QStringView columnSeparators = u"\t;,|";

bool isNearlyAll(std::size_t count, std::size_t all) {
    return 10 * count >= 9 * all;
}

/// With plain digits, sign and point.
std::string plainNumber(const QString& cell) {
    return cell.normalized(QString::NormalizationForm_KC).replace(',', '.').replace(u'−', '-').toStdString();
}

std::optional<double> numberInCell(const QString& cell) {
    return parseNumber<double>(plainNumber(cell));
}

/// Programs that hold ids as floats write "1.0" or "1.000e+00". But "1,000" may be a thousand.
std::optional<LabelId> idInCell(const QString& cell) {
    const std::optional<LabelId> id = cell.endsWith(",000") ? std::nullopt : LabelId::parse(plainNumber(cell));
    return id && id->nearestDouble() == std::floor(id->nearestDouble()) ? id : std::nullopt;
}

bool isNameCell(const QString& cell) {
    return std::ranges::any_of(cell.toUcs4(), [](char32_t character) { return QChar::isLetter(character); }) &&
           !numberInCell(cell) && !(cell.startsWith('#') && colourOfHexText(cell));
}

QString withoutQuotes(const QString& cell) {
    QString text = cell.trimmed();
    if (text.size() < 2 || text.front() != text.back() || (text.front() != '"' && text.front() != '\'')) return text;
    return text.sliced(1).chopped(1).replace("\"\"", "\"").trimmed();
}

/// As they stand, without the empty ones at the end. A separator within quotes is text.
QStringList cellsOfRow(const QString& line, QChar separator) {
    QStringList cells(1);
    bool isQuoted = false, isBlank = true, beganWithQuote = false;
    for (const QChar character : line) {
        if (character == separator && !isQuoted) {
            cells.emplace_back();
            isBlank = true;
            continue;
        }
        if (isBlank) beganWithQuote = character == '"';
        isBlank = isBlank && character.isSpace();
        if (character == '"' && beganWithQuote) isQuoted = !isQuoted;
        cells.back() += character;
    }
    while (cells.size() > 1 && withoutQuotes(cells.back()).isEmpty()) cells.removeLast();
    return cells;
}

/// People leave "Thalamus, left" unquoted. That shows in a row wider than the others, or in a space that the row's
/// first comma lacks.
void rejoinName(QStringList& cells, qsizetype column, qsizetype width) {
    const auto continuesName = [&](const QString& next) {
        return isNameCell(next) && (cells.size() > width || (next.startsWith(' ') && !cells[1].startsWith(' ')));
    };
    while (column + 1 < cells.size() && !cells[column].endsWith('"') && continuesName(cells[column + 1])) {
        const QString rest = cells.takeAt(column + 1);
        cells[column] += ',' + rest;
    }
}

/// Colours are of bytes, or of fractions if none in the table is over 1.
LabelTable tableOfRows(const LabelRows& rows) {
    static const QRegularExpression between(R"([\s,;()\[\]]+)");
    LabelTable table;
    std::map<LabelId, glm::dvec3> colours;
    double brightest = 0;
    bool areColours = true, areWhole = true;
    for (const LabelRow& row : rows) {
        const QString name = row.name == "n/a" ? QString() : row.name;
        const std::optional<glm::dvec3> hex = colourOfHexText(row.colour.size() == 1 ? row.colour[0] : QString());
        table[row.id] = {printable(name.toStdString()), hex};
        const QStringList parts =
            row.colour.size() == 1 ? row.colour[0].split(between, Qt::SkipEmptyParts) : row.colour;
        if (parts.size() < 3 || !numberInCell(parts[0])) continue;
        for (int part = 0; part < 3; ++part) {
            const double number = colours[row.id][part] = numberInCell(parts[part]).value_or(-1);
            areColours = areColours && number >= 0 && number <= 255;
            areWhole = areWhole && number == std::floor(number);
            brightest = std::max(brightest, number);
        }
    }
    if (areColours && (areWhole || brightest <= 1))
        for (const auto& [id, colour] : colours) table[id].colour = colour / (brightest > 1 ? 255.0 : 1.0);
    std::erase_if(table, [](const auto& entry) { return entry.second == LabelDescription{}; });
    return table;
}

// Rows under a header that names the columns.

/// The first of the titles that fits the earliest of the patterns, and is `suitable`. Else -1.
qsizetype columnTitled(const QStringList& titles, const QStringList& patterns,
                       const std::function<bool(qsizetype)>& suitable = {}) {
    for (const QString& pattern : patterns) {
        const QRegularExpression wanted(QRegularExpression::anchoredPattern(pattern));
        for (qsizetype column = 0; column < titles.size(); ++column)
            if (titles[column].contains(wanted) && (!suitable || suitable(column))) return column;
    }
    return -1;
}

LabelRows rowsUnderHeader(const QString& header, const QStringList& lines, qsizetype start, QChar separator) {
    QStringList titles = cellsOfRow(header, separator);
    constexpr qsizetype mostColumns = 200;
    if (titles.size() < 2 || titles.size() > mostColumns) return {};
    for (QString& title : titles) title = keyword(title);
    qsizetype nameColumn = -1;
    const QStringList sample = lines.mid(start, 20);
    const auto holds = [&](auto isOfKind) {
        return [&, isOfKind](qsizetype column) {
            const auto fits = [&](const QString& line) {
                QStringList cells = cellsOfRow(line, separator);
                if (separator == ',' && nameColumn >= 0) rejoinName(cells, nameColumn, titles.size());
                return static_cast<bool>(isOfKind(withoutQuotes(cells.value(column))));
            };
            return 2 * std::ranges::count_if(sample, fits) >= std::max<qsizetype>(sample.size(), 1);
        };
    };
    nameColumn = columnTitled(titles,
                              {"(label)?names?", "(full|long|structure|region|roi|segment|class|area|organ|tissue)name",
                               "labels?|structure|region|roi|segment|class|area|organ|tissue|anatomy|parcel",
                               "(?!.*(file|patient|subject|user)).*(name|label)|nom|nome|nombre|naam|bezeichnung",
                               "description|abbreviation|acronym"},
                              holds(isNameCell));
    if (nameColumn < 0) return {};
    const qsizetype idColumn =
        columnTitled(titles,
                     {"label(value|id|index|number)?|(pixel|voxel)value", "id", "index|idx", "value|intensity",
                      "(?!parent).*(id|index|number|code)|no|nr|num", ".+", ""},
                     holds(idInCell));
    if (idColumn < 0) return {};
    std::vector<qsizetype> colourColumns;
    for (const QString part : {"r|red", "g|green", "b|blue"})
        colourColumns.push_back(columnTitled(titles, {"(colou?r|rgb)?(" + part + ')'}));
    if (std::ranges::min(colourColumns) < 0) colourColumns = {columnTitled(titles, {".*(colou?r|hex|rgb).*"})};

    LabelRows rows;
    for (const QString& line : lines.mid(start)) {
        QStringList cells = cellsOfRow(line, separator);
        if (separator == ',') rejoinName(cells, nameColumn, titles.size());
        const std::optional<LabelId> id = idInCell(withoutQuotes(cells.value(idColumn)));
        if (!id) continue;
        rows.push_back({*id, withoutQuotes(cells.value(nameColumn)), {}});
        for (const qsizetype column : colourColumns) rows.back().colour += withoutQuotes(cells.value(column));
    }
    return rows;
}

// Rows that begin with their id.

/// The name is the first text, and the colour the first numbers or hex digits on either side of it.
LabelRows delimitedRows(const QStringList& lines, QChar separator) {
    qsizetype width = limits::fieldCharacters;
    for (const QString& line : lines) width = std::min(width, cellsOfRow(line, separator).size());
    LabelRows rows;
    for (const QString& line : lines) {
        QStringList cells = cellsOfRow(line, separator);
        const std::optional<LabelId> id = idInCell(withoutQuotes(cells.front()));
        const auto isName = [](const QString& cell) { return isNameCell(withoutQuotes(cell)); };
        const qsizetype column = std::ranges::find_if(cells, isName) - cells.begin();
        if (!id || column == cells.size()) continue;
        if (separator == ',') rejoinName(cells, column, width);
        LabelRow row{*id, withoutQuotes(cells[column]), {}};
        for (const QString& stated : column > 3 ? cells.mid(1, 3) : cells.mid(column + 1)) {
            const QString cell = withoutQuotes(stated);
            if (numberInCell(cell)) row.colour += cell;
            if (!cell.startsWith('#') || !colourOfHexText(cell)) continue;
            row.colour = {cell};
            break;
        }
        if (row.colour.size() == 1 && !row.colour[0].startsWith('#')) row.colour.clear();
        rows.push_back(std::move(row));
    }
    return rows;
}

/// The words of a row that has only spaces between its columns.
struct SpacedRow {
    LabelId id;
    QStringList words;
    qsizetype leading = 0; ///< how many of them are numbers, at either end
    qsizetype trailing = 0;

    QString nameWithout(qsizetype first, qsizetype last) const {
        return withoutQuotes(words.mid(first, words.size() - first - last).join(' '));
    }
};

/// The most that nearly all rows have.
qsizetype usualCount(const std::vector<SpacedRow>& rows, qsizetype SpacedRow::*count) {
    std::vector<qsizetype> counts;
    counts.reserve(rows.size());
    for (const SpacedRow& row : rows) counts.push_back(row.*count);
    std::ranges::sort(counts);
    return counts[counts.size() / 10];
}

/// Whether it takes none of their last `count` numbers to tell the rows apart, as it does for "Rib 1" and "Rib 2".
bool differWithout(const std::vector<SpacedRow>& rows, qsizetype count) {
    QSet<QString> names;
    std::size_t numbered = 0;
    for (const SpacedRow& row : rows) {
        if (row.trailing < count) continue;
        names += row.nameWithout(0, count);
        ++numbered;
    }
    return isNearlyAll(names.size(), numbered);
}

/// Whoever writes "Hippocampus_L" allows no spaces in names.
bool hasCodeAfterName(const SpacedRow& row) {
    return row.trailing > 0 && row.words.size() == row.trailing + 1 && row.words.front().contains('_');
}

/// How many columns of numbers follow the names.
qsizetype numberColumnsOf(const std::vector<SpacedRow>& rows) {
    const qsizetype count = usualCount(rows, &SpacedRow::trailing);
    if (count > 3 && !differWithout(rows, count) && differWithout(rows, count - 1)) return count - 1;
    if (count >= 3 || count == 0) return count;
    const auto isLong = [](const SpacedRow& row) { return row.trailing == 0 || row.words.back().size() >= 3; };
    const auto isOneWord = [](const SpacedRow& row) { return row.words.size() == row.trailing + 1; };
    constexpr std::size_t tooManyForChance = 8;
    const bool areCodes = std::ranges::all_of(rows, isLong) || std::ranges::any_of(rows, hasCodeAfterName) ||
                          (rows.size() >= tooManyForChance && std::ranges::all_of(rows, isOneWord));
    return areCodes && differWithout(rows, count) ? count : 0;
}

LabelRows spacedRows(const QStringList& lines) {
    static const QRegularExpression word(R"re("(?:[^"]|"")*+"(?!\S)|\S++)re",
                                         QRegularExpression::UseUnicodePropertiesOption);
    static const QRegularExpression comment(R"(\s#\s[^"]*$)");
    const auto isText = [](const QString& text) { return !numberInCell(text); };
    std::vector<SpacedRow> split;
    for (const QString& line : lines) {
        QStringList words;
        for (const QRegularExpressionMatch& match : word.globalMatch(line.left(line.indexOf(comment))))
            words += match.captured();
        const std::optional<LabelId> id = idInCell(withoutQuotes(words.takeFirst()));
        if (!words.isEmpty() && (words.front() == "-" || words.front() == "–")) words.removeFirst();
        if (id && std::ranges::any_of(words, [](const QString& text) { return isNameCell(text) || text[0] == '"'; }))
            split.push_back({*id, words, std::ranges::find_if(words, isText) - words.begin(),
                             std::find_if(words.rbegin(), words.rend(), isText) - words.rbegin()});
    }
    if (split.empty()) return {};

    // ITK-SNAP and FSL put the colour before the name, and FreeSurfer and Slicer after it.
    const qsizetype before = usualCount(split, &SpacedRow::leading), after = numberColumnsOf(split);
    const bool mayHaveCodes = differWithout(split, 1);
    LabelRows rows;
    for (const SpacedRow& row : split) {
        const QString& last = row.words.back();
        if (before >= 3 && row.leading >= 3) {
            rows.push_back({row.id, row.nameWithout(std::min(before, row.leading), 0), row.words.first(3)});
        } else if (last.startsWith('#') && colourOfHexText(last)) {
            rows.push_back({row.id, row.nameWithout(0, 1), {last}});
        } else {
            const bool allAreColumns = (mayHaveCodes && hasCodeAfterName(row)) || (after < 3 && row.trailing >= 3);
            const qsizetype numbers = allAreColumns ? row.trailing : std::min(after, row.trailing);
            rows.push_back(
                {row.id, row.nameWithout(0, numbers), numbers >= 3 ? row.words.last(numbers) : QStringList()});
        }
    }
    return rows;
}

/// What follows the id that begins the line, if one does.
std::optional<QChar> separatorAfterId(const QString& line) {
    static const QRegularExpression start(
        R"re(^"?[-+−]?\d++(?:(?:\.\d++|,\d++(?=[;\t]|e[-+]\d))?(?:[eE]\+?\d++)?)"?(?: *+([\t,;|=]|:(?!\d))|\s))re",
        QRegularExpression::UseUnicodePropertiesOption);
    const QRegularExpressionMatch match = start.match(line);
    if (!match.hasMatch()) return std::nullopt;
    return match.capturedLength(1) > 0 ? match.captured(1).front() : QChar(' ');
}

LabelRows rowsSeparatedBy(QChar separator, const QStringList& lines) {
    if (separator == ' ') return spacedRows(lines);
    LabelRows rows = delimitedRows(lines, separator);
    if (separator != '\t') return rows;
    // Tabs may only align what spaces separate.
    const auto hasColour = [](const LabelRow& row) { return !row.colour.isEmpty(); };
    if (std::ranges::any_of(rows, hasColour)) return rows;
    LabelRows spaced = spacedRows(lines);
    return std::ranges::all_of(spaced, hasColour) ? spaced : rows;
}

LabelRows rowsWithoutHeader(const QStringList& lines) {
    std::map<QChar, QStringList> bySeparator;
    qsizetype titles = 0, numbered = 0;
    for (const QString& line : lines) {
        if (const std::optional<QChar> separator = separatorAfterId(line)) {
            bySeparator[*separator] += line;
            ++numbered;
        } else if (numbered == 0) {
            ++titles;
        }
    }
    if (numbered == 0) return {};
    // A header that names no labels is that of some other table.
    const QChar first = *separatorAfterId(lines[titles]);
    if (titles > 0 && columnSeparators.contains(first) && !lines[titles - 1].contains(", ") &&
        cellsOfRow(lines[titles - 1], first).size() == cellsOfRow(lines[titles], first).size())
        return {};
    if (bySeparator['\t'].size() < bySeparator[' '].size()) bySeparator[' '] += std::exchange(bySeparator['\t'], {});

    LabelRows rows;
    for (const auto& [separator, group] : bySeparator)
        std::ranges::move(rowsSeparatedBy(separator, group), std::back_inserter(rows));
    // In prose, only the odd line begins with a number.
    const qsizetype count = std::ssize(rows), strays = lines.size() - titles - numbered;
    return numbered <= 2 * count && 2 * strays <= count && titles + strays < 2 * count ? rows : LabelRows();
}

LabelRows labelRowsOf(const QString& text) {
    static const QRegularExpression empty(R"(^[\s,;|"]*+$)"), comment(R"(^\s*+"?(#(?![[:xdigit:]]{6}"?[\t;,|])|//|%))");
    // A spreadsheet's cell may have a line break within its quotes.
    static const QRegularExpression openCell(R"re(^(?:[^"]*+"[^"]*+")*+[^"]*+(?<![^\t;,|])"[^"]*+$)re");
    QStringList lines;
    QString lastComment; // before any other line
    for (const QStringView view : linesOf(text)) {
        const QString line = view.toString();
        if (line.size() > limits::fieldCharacters || line.contains(empty)) continue;
        if (!lines.isEmpty() && lines.back().contains(openCell) && line.count('"') % 2 == 1 &&
            lines.back().size() < limits::fieldCharacters) {
            lines.back() += ' ' + line;
        } else if (!line.contains(comment)) {
            lines += line;
        } else if (lines.isEmpty()) {
            lastComment = line;
        }
    }
    // The header may follow a title, or be written as a comment.
    constexpr qsizetype mostTitles = 12;
    for (qsizetype start = 0; start <= std::min(lines.size() - 1, mostTitles); ++start) {
        const QString& header = start == 0 ? lastComment : lines[start - 1];
        for (const QChar separator : columnSeparators) {
            const bool isRow = separatorAfterId(header.trimmed()) == separator;
            // FreeSurfer's comment is aligned with tabs, and names other columns than there are.
            if (isRow || (start == 0 && cellsOfRow(header, separator).size() != cellsOfRow(lines[0], separator).size()))
                continue;
            if (LabelRows rows = rowsUnderHeader(header, lines, start, separator); !rows.empty()) return rows;
        }
    }
    for (QString& line : lines) line = line.trimmed();
    return rowsWithoutHeader(lines);
}

} // namespace

LabelTable parseLabelTable(const QString& text) {
    if (text.contains(QChar::Null)) return {};
    const LabelRows rows = labelRowsOf(text);
    LabelTable table = tableOfRows(rows);
    // A log or a list of measurements repeats its first column.
    return 2 * table.size() > rows.size() ? table : LabelTable();
}

} // namespace voxray
