#include "app/project/scans/matrix_columns.hpp"

#include "app/formats/text.hpp"

#include <QRegularExpression>

#include <map>
#include <utility>

namespace voxray {
namespace {

/// Between the first kind of separator that the line has, where that is not in quotes.
QStringList cellsOfTableLine(const QString& line) {
    static const QRegularExpression tabOrSemicolon(R"("[^"]*"(*SKIP)(*F)|[\t;])"), comma(R"("[^"]*"(*SKIP)(*F)|,)"),
        spaces(R"("[^"]*"(*SKIP)(*F)|\s+)");
    if (line.contains(tabOrSemicolon)) return line.split(tabOrSemicolon);
    return line.contains(comma) ? line.split(comma) : line.split(spaces, Qt::SkipEmptyParts);
}

QStringList cellsOfHeader(QString header) {
    static const QRegularExpression mark(R"(^\s*(#|//|%)\s*)"), subscripts(R"(([\[(]\s*\d)\s*,\s*(\d\s*[\])]))"),
        emptyEnd("(?<![\\s,;])[\\s,;]++$");
    return cellsOfTableLine(header.remove(mark).remove(emptyEnd).replace(subscripts, "\\1\\2"));
}

/// `columns` are by their subscripts, which a numbering gives as first + row × down + column × across.
std::optional<std::array<std::size_t, 12>> entriesAmong(const std::multimap<int, std::size_t>& columns) {
    constexpr std::array<std::array<int, 3>, 6> numberings{
        {{11, 10, 1}, {0, 10, 1}, {11, 1, 10}, {0, 1, 10}, {1, 4, 1}, {0, 4, 1}}};
    if (columns.size() != 12) return std::nullopt;
    for (const auto& [first, down, across] : numberings) {
        std::array<std::size_t, 12> entries{};
        int index = 0;
        for (; index < 12; ++index) {
            const auto found = columns.find(first + index / 4 * down + index % 4 * across);
            if (found == columns.end()) break;
            entries[index] = found->second;
        }
        if (index == 12) return entries;
    }
    return std::nullopt;
}

/// One that is named so, or else the first, unless that is a measurement.
std::optional<std::size_t> viewNumberAmong(const QStringList& cells, const std::array<std::size_t, 12>& entries) {
    static const QRegularExpression number("^(view|proj(ection)?|frame|image)?(index|idx|number|num|no|nr|id)?$"),
        measurement("ang|theta|phi|alpha|deg|rad|rot|gantry|time|^t$|θ|φ");
    const auto isSpare = [&](std::size_t column) { return std::ranges::count(entries, column) == 0; };
    for (qsizetype column = 0; column < cells.size(); ++column)
        if (const QString name = keyword(cells[column]); isSpare(column) && !name.isEmpty() && name.contains(number))
            return column;
    if (isSpare(0) && !keyword(cells.front()).contains(measurement)) return 0;
    return std::nullopt;
}

} // namespace

QString MatrixColumns::withoutSpareCells(const QString& line) const {
    if (count == entries.size() + (viewNumber ? 1 : 0)) return line;
    QStringList cells = cellsOfTableLine(line);
    if (std::cmp_not_equal(cells.size(), count) || keyword(cells[static_cast<qsizetype>(entries.back())]).isEmpty() ||
        line.trimmed().startsWith('#'))
        return line;
    for (qsizetype column = 0; column < cells.size(); ++column)
        if (std::ranges::count(entries, column) == 0 && viewNumber != static_cast<std::size_t>(column))
            cells[column] = "0";
    return cells.join(';');
}

std::optional<MatrixColumns> matrixColumnsOf(const QString& header) {
    const QStringList cells = cellsOfHeader(header);
    std::map<QString, std::multimap<int, std::size_t>> byStem;
    for (qsizetype column = 0; column < cells.size(); ++column) {
        QString stem, digits;
        for (const QChar character : keyword(cells[column])) (character.isDigit() ? digits : stem).append(character);
        if (!digits.isEmpty()) byStem[stem].emplace(digits.toInt(), column);
    }
    for (const auto& [stem, columns] : byStem)
        if (const auto entries = entriesAmong(columns))
            return MatrixColumns{static_cast<std::size_t>(cells.size()), *entries, viewNumberAmong(cells, *entries)};
    return std::nullopt;
}

} // namespace voxray
