#include "app/formats/geometry/table_rows.hpp"

#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/text.hpp"

#include <algorithm>

namespace voxray {

bool TableRows::isSeparator(char character) const {
    return character == separator_ || (separator_ == ' ' && character == '\t');
}

std::string TableRows::takeCell() {
    while (rest_.starts_with(' ') || (separator_ != '\t' && rest_.starts_with('\t'))) rest_.remove_prefix(1);
    std::string text;
    // Two quotes within a quoted cell stand for one.
    for (bool isFirst = true; rest_.starts_with('"'); isFirst = false) {
        const std::size_t end = rest_.find('"', 1);
        if (end == std::string_view::npos) break;
        text += isFirst ? rest_.substr(1, end - 1) : rest_.substr(0, end);
        rest_.remove_prefix(end + 1);
    }
    const std::size_t length =
        std::ranges::find_if(rest_, [&](char c) { return isSeparator(c) || c == '\n' || c == '\r'; }) - rest_.begin();
    text += rest_.substr(0, length);
    rest_.remove_prefix(length);
    text.erase(text.find_last_not_of(" \t") + 1);
    return text;
}

bool TableRows::next() {
    cells_.clear();
    while (cells_.empty() && !rest_.empty()) {
        ++line_;
        cells_.push_back(takeCell());
        while (!rest_.empty() && isSeparator(rest_.front())) {
            rest_.remove_prefix(1);
            cells_.push_back(takeCell());
        }
        if (rest_.starts_with('\r')) rest_.remove_prefix(1);
        if (rest_.starts_with('\n')) rest_.remove_prefix(1);
        while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
    }
    return !cells_.empty();
}

std::string_view TableRows::cell(std::optional<std::size_t> column) const {
    return column && *column < cells_.size() ? std::string_view(cells_[*column]) : std::string_view();
}

std::optional<double> TableRows::number(std::optional<std::size_t> column) const {
    if (const std::optional<double> plain = parseNumber<double>(cell(column))) return plain;
    // Tables that are copied from papers have true minus signs and unbreakable spaces.
    return parseNumber<double>(stringOf(cell(column)).trimmed().replace(',', '.').replace(u'−', u'-').toStdString());
}

Error TableRows::notNumber(std::size_t column) const {
    const std::string found = cell(column).empty() ? "nothing" : inQuotes(stringOf(cell(column)));
    return Error{"line " + std::to_string(line_) + " has " + found + " in column " + std::to_string(column + 1) +
                 ", where a coordinate should be; correct or remove that line"};
}

} // namespace voxray
