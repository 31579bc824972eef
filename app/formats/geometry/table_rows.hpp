#pragma once

#include "compute/error.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxray {

/// The rows of a table in text, quoted as spreadsheets do. A space as the separator stands for any run of blanks.
class TableRows {
public:
    TableRows(std::string_view text, char separator) : rest_(text), separator_(separator) {}

    /// Passes over empty rows. False at the end.
    bool next();

    /// Trimmed, and without empty ones at the end.
    const std::vector<std::string>& cells() const { return cells_; }
    /// Empty if the row has no such column.
    std::string_view cell(std::optional<std::size_t> column) const;
    /// With a decimal point or comma.
    std::optional<double> number(std::optional<std::size_t> column) const;

    std::size_t bytesLeft() const { return rest_.size(); }
    /// Names the line and the cell.
    Error notNumber(std::size_t column) const;

private:
    std::string takeCell();
    bool isSeparator(char character) const;

    std::string_view rest_;
    char separator_;
    std::vector<std::string> cells_;
    std::size_t line_ = 0;
};

} // namespace voxray
