#include "app/formats/geometry/cif_table.hpp"

#include <algorithm>
#include <utility>

namespace voxray {

CifTable::CifTable(std::string_view bytes, std::string_view tag, Progress progress)
    : bytes_(bytes), cursor_(bytes, std::move(progress)) {
    const std::string_view category = tag.substr(0, tag.find('.') + 1);
    const auto isInCategory = [&] {
        return kind_ == TokenKind::Tag && spellsWord(token_.substr(0, category.size()), category);
    };
    cursor_.skipByteOrderMark();
    advance();
    while (kind_ != TokenKind::End) {
        const bool isLoop = kind_ == TokenKind::Loop;
        if (!isInCategory()) advance();
        while (isInCategory()) {
            names_.push_back(token_.substr(category.size()));
            advance();
            if (isLoop) continue;
            cells_.push_back(token_);
            advance();
        }
        if (column(tag.substr(category.size()))) {
            hasLoneRow_ = !isLoop;
            cells_.resize(names_.size());
            return;
        }
        names_.clear();
        cells_.clear();
    }
}

std::optional<std::size_t> CifTable::column(std::string_view name) const {
    const auto found = std::ranges::find_if(names_, [&](std::string_view own) { return spellsWord(own, name); });
    return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
}

bool CifTable::next() {
    if (std::exchange(hasLoneRow_, false)) return true;
    if (kind_ != TokenKind::Value) return false;
    for (std::string_view& value : cells_) {
        if (kind_ != TokenKind::Value) throw cursor_.unexpected(token_, "a row's next value");
        value = token_;
        advance();
    }
    return true;
}

/// A quote closes only before a blank, so that a name such as O5' needs no escape.
std::string_view CifTable::takeQuoted() {
    const std::string_view rest = bytes_.substr(token_.data() - bytes_.data());
    const bool isTextField = rest.front() == ';';
    const std::string_view closer = isTextField ? "\n;" : rest.substr(0, 1);
    for (std::size_t end = rest.find(closer, 1); end != std::string_view::npos; end = rest.find(closer, end + 1)) {
        const std::size_t after = end + closer.size();
        if (!isTextField && after < rest.size() && static_cast<unsigned char>(rest[after]) > ' ') continue;
        cursor_.take(after - token_.size());
        return rest.substr(1, end - 1);
    }
    throw truncatedGeometry("it ends within a quoted text");
}

void CifTable::advance() {
    cursor_.reportProgress();
    for (token_ = cursor_.word(); token_.starts_with('#'); token_ = cursor_.word()) cursor_.line();
    kind_ = TokenKind::Value;
    const bool beginsLine = token_.data() == bytes_.data() || token_.data()[-1] == '\n';
    if (token_.empty())
        kind_ = TokenKind::End;
    else if (token_.front() == '\'' || token_.front() == '"' || (token_.front() == ';' && beginsLine))
        token_ = takeQuoted();
    else if (token_ == "." || token_ == "?")
        token_ = {};
    else if (token_.front() == '_')
        kind_ = TokenKind::Tag;
    else if (spellsWord(token_, "loop_"))
        kind_ = TokenKind::Loop;
    else if (spellsWord(token_.substr(0, 5), "data_") || spellsWord(token_.substr(0, 5), "save_"))
        kind_ = TokenKind::Block;
}

} // namespace voxray
