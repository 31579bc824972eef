#include "app/project/files/column_table.hpp"

#include "app/formats/blame.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/project/files/table_file.hpp"
#include "compute/parallel.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace voxray {
namespace {

/// By hand, since a `QJsonDocument` of a million rows would take gigabytes.
std::string jsonStringOf(const QString& text) {
    QString quoted;
    for (const QChar letter : text) {
        if (letter == '"' || letter == '\\' || letter.category() == QChar::Other_Control)
            quoted += QString::asprintf("\\u%04x", letter.unicode());
        else
            quoted += letter;
    }
    return '"' + quoted.toStdString() + '"';
}

std::string wordsIn(TableFormat format, const QString& words) {
    if (format == TableFormat::Json) return jsonStringOf(words);
    return (format == TableFormat::Csv ? csvFieldOf(textCellOf(words)) : textCellOf(words)).toStdString();
}

void appendCell(std::string& text, const TableColumn& column, std::size_t row, TableFormat format) {
    const bool isJson = format == TableFormat::Json;
    const double number = column.type == CellType::Text ? 0 : column.number(row);
    if (column.type == CellType::Text) {
        text += wordsIn(format, column.text(row));
    } else if (!std::isfinite(number)) {
        text += isJson ? "null" : "";
    } else if (column.type == CellType::Id) {
        // Many readers of JSON would round a longer number.
        text += isJson && std::abs(number) >= 0x1p53 ? jsonStringOf(column.text(row)) : column.text(row).toStdString();
    } else if (column.type == CellType::Flag && isJson) {
        text += number != 0 ? "true" : "false";
    } else {
        std::array<char, 32> digits{};
        char *const first = digits.data(), *const last = first + digits.size();
        // Most cells are whole, and those are several times quicker to print as integers.
        const bool isWhole = std::abs(number) < 1e12 && number == std::trunc(number);
        text.append(first, isWhole ? std::to_chars(first, last, static_cast<std::int64_t>(number)).ptr
                                   : std::to_chars(first, last, number, std::chars_format::general,
                                                   column.digits ? column.digits(row) : 12)
                                         .ptr);
    }
}

/// What stands before each column's cell.
std::vector<std::string> leadsOfCells(std::span<const TableColumn> columns, TableFormat format) {
    std::vector<std::string> leads;
    for (const TableColumn& column : columns)
        if (format == TableFormat::Json)
            leads.push_back((leads.empty() ? "    {" : ", ") + jsonStringOf(column.key) + ": ");
        else
            leads.emplace_back(leads.empty() ? "" : format == TableFormat::Csv ? "," : "\t");
    return leads;
}

std::string headOfTable(std::span<const TableColumn> columns, TableFormat format) {
    const std::vector<std::string> leads = leadsOfCells(columns, format);
    std::string text;
    for (std::size_t at = 0; at < columns.size(); ++at)
        if (format == TableFormat::Json)
            text += std::string(at > 0 ? ",\n" : "") + R"(    {"key": )" + jsonStringOf(columns[at].key) +
                    R"(, "name": )" + jsonStringOf(columns[at].name) + R"(, "unit": )" +
                    jsonStringOf(columns[at].unit) + '}';
        else
            text += leads[at] + wordsIn(format, columns[at].title());
    return format == TableFormat::Json ? "{\n  \"version\": 1,\n  \"columns\": [\n" + text + "\n  ],\n  \"rows\": [\n"
                                       : text + '\n';
}

} // namespace

QString TableColumn::title() const {
    return unit.isEmpty() ? name : name + " (" + unit + ')';
}

void formatTable(std::span<const TableColumn> columns, const RowOrder& rows, TableFormat format,
                 const std::function<void(std::string_view)>& write) {
    const std::vector<std::string> leads = leadsOfCells(columns, format);
    const std::size_t rowsInPiece = 2048;
    std::vector<std::string> pieces(4 * coreCount());
    write(headOfTable(columns, format));
    for (std::size_t done = 0; done < rows.size(); done += pieces.size() * rowsInPiece) {
        forEachInParallel(pieces.size(), [&](std::size_t piece) {
            std::string text = std::move(pieces[piece]); // neighbours would contend for a cache line
            text.clear();
            const std::size_t first = done + piece * rowsInPiece;
            for (std::size_t at = first; at < std::min(first + rowsInPiece, rows.size()); ++at) {
                for (std::size_t column = 0; column < columns.size(); ++column)
                    appendCell(text += leads[column], columns[column], rows[at], format);
                text += format != TableFormat::Json ? "\n" : at + 1 < rows.size() ? "},\n" : "}\n";
            }
            pieces[piece] = std::move(text);
        });
        for (const std::string& piece : pieces)
            if (!piece.empty()) write(piece);
    }
    if (format == TableFormat::Json) write("  ]\n}\n");
}

void saveTable(std::span<const TableColumn> columns, const RowOrder& rows, const QString& path) {
    const TableFormat format = path.endsWith(".tsv", Qt::CaseInsensitive)    ? TableFormat::Tsv
                               : path.endsWith(".json", Qt::CaseInsensitive) ? TableFormat::Json
                                                                             : TableFormat::Csv;
    blaming(path, [&] {
        OutputFile file(path);
        formatTable(columns, rows, format, [&](std::string_view text) { file.write(std::as_bytes(std::span(text))); });
        file.commit();
    });
}

} // namespace voxray
