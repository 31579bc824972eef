#pragma once

#include "app/formats/geometry/byte_cursor.hpp"

#include <optional>
#include <vector>

namespace voxray {

/// The rows of one category in a CIF file, one at a time. The bytes must outlive it.
class CifTable {
public:
    /// Finds the first table that has this tag, which is in lower case. Without one, there are no rows.
    CifTable(std::string_view bytes, std::string_view tag, Progress progress);

    /// Of a name in lower case, without the category.
    std::optional<std::size_t> column(std::string_view name) const;

    /// False at the end. Throws `Error` if a row is incomplete.
    bool next();
    /// Empty if there is no such column, or if the value is unknown or does not apply.
    std::string_view cell(std::optional<std::size_t> at) const { return at ? cells_[*at] : std::string_view(); }

private:
    enum class TokenKind { Value, Tag, Loop, Block, End };

    void advance();
    std::string_view takeQuoted();

    std::string_view bytes_;
    ByteCursor cursor_;
    TokenKind kind_ = TokenKind::End;
    std::string_view token_;
    std::vector<std::string_view> names_, cells_;
    bool hasLoneRow_ = false; ///< which was given as pairs of tag and value, and is still to come
};

} // namespace voxray
