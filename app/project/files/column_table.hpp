// Tables of up to millions of rows, whose cells are made when they are asked for.
#pragma once

#include <QString>

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace voxray {

enum class CellType {
    Text,
    Id, ///< a number whose text has more digits than a double may
    Number,
    Flag ///< 0 or 1
};

/// Any thread may ask for its cells.
struct TableColumn {
    QString key; ///< in JSON, flags and scene files
    QString name;
    QString unit;
    CellType type = CellType::Number;
    std::function<double(std::size_t row)> number; ///< NaN for an empty cell; not for text
    std::function<QString(std::size_t row)> text;  ///< only for text and ids
    std::function<int(std::size_t row)> digits;    ///< where 12 may be too few

    /// The name, with the unit in brackets.
    QString title() const;
};

/// Some of a table's rows, in any order.
using RowOrder = std::vector<std::uint32_t>;

enum class TableFormat { Tsv, Csv, Json };

/// Gives `write` the text of those rows in pieces, as UTF-8 whose only control characters are tabs and line feeds.
void formatTable(std::span<const TableColumn> columns, const RowOrder& rows, TableFormat format,
                 const std::function<void(std::string_view)>& write);

/// In the format that the path names, or else as CSV. Throws `Error`, which names the file and the cause.
void saveTable(std::span<const TableColumn> columns, const RowOrder& rows, const QString& path);

} // namespace voxray
