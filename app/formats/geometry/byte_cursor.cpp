#include "app/formats/geometry/byte_cursor.hpp"

#include "app/formats/bytes/byte_stream.hpp"
#include "app/formats/text.hpp"

#include <algorithm>

namespace voxray {

Error truncatedGeometry(const std::string& detail) {
    return Error{"the file is truncated: " + detail + "; copy or download it again"};
}

Error damagedGeometry(const std::string& detail) {
    return Error{"the file is damaged: " + detail + "; copy or export it again"};
}

bool spellsWord(std::string_view word, std::string_view lowerCase) {
    return std::ranges::equal(word, lowerCase, [](char given, char wanted) {
        return given == wanted || (given >= 'A' && given <= 'Z' && given - 'A' + 'a' == wanted);
    });
}

void ByteCursor::skipByteOrderMark() {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
}

std::string_view ByteCursor::line() {
    const std::string_view text = take(std::ranges::find_if(rest_, endsLine) - rest_.begin());
    if (rest_.starts_with('\r')) rest_.remove_prefix(1);
    if (rest_.starts_with('\n')) rest_.remove_prefix(1);
    return text;
}

double ByteCursor::number(ElementType type, NumberCoding coding) {
    if (coding == NumberCoding::Text) return parsed<double>(word());
    switch (type) {
    case ElementType::UInt8: return binary<quint8>(coding);
    case ElementType::Int8: return binary<qint8>(coding);
    case ElementType::UInt16: return binary<quint16>(coding);
    case ElementType::Int16: return binary<qint16>(coding);
    case ElementType::UInt32: return binary<quint32>(coding);
    case ElementType::Int32: return binary<qint32>(coding);
    case ElementType::UInt64: return static_cast<double>(binary<quint64>(coding));
    case ElementType::Int64: return static_cast<double>(binary<qint64>(coding));
    case ElementType::Float32: return binary<float>(coding);
    case ElementType::Float64: return binary<double>(coding);
    default: throw Error("it holds complex numbers, which cannot be read; save real ones");
    }
}

void ByteCursor::requireRoom(std::uint64_t records, std::uint64_t leastBytes, const std::string& what) const {
    if (leastBytes > 0 && records > rest_.size() / leastBytes)
        throw truncatedGeometry("it is too short for its " + std::to_string(records) + ' ' + what);
}

Error ByteCursor::unexpected(std::string_view found, const std::string& wanted) const {
    if (rest_.empty()) return endsEarly();
    const auto lines = std::ranges::count(all_.substr(0, all_.size() - rest_.size()), '\n');
    return damagedGeometry("line " + std::to_string(lines + 1) + " has " +
                           (found.empty() ? "nothing" : inQuotes(stringOf(found.substr(0, 40)))) + " in place of " +
                           wanted);
}

Error ByteCursor::endsEarly() const {
    return truncatedGeometry("it ends within its data");
}

void ByteCursor::reportNow() {
    nextReport_ = rest_.size() - std::min(rest_.size(), chunkBytes);
    report(progress_, 1 - static_cast<double>(rest_.size()) / static_cast<double>(all_.size() + 1));
}

} // namespace voxray
