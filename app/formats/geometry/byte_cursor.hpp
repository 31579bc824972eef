#pragma once

#include "compute/array/element_type.hpp"
#include "compute/error.hpp"
#include "compute/progress.hpp"

#include <QString>
#include <QtEndian>

#include <charconv>
#include <string_view>

namespace voxray {

Error truncatedGeometry(const std::string& detail);
Error damagedGeometry(const std::string& detail);

inline QString stringOf(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Whether a word is this one, which is in lower case, in any case.
bool spellsWord(std::string_view word, std::string_view lowerCase);

enum class NumberCoding { Text, LittleEndian, BigEndian };

template <class T> T binaryNumberAt(const char* bytes, NumberCoding coding) {
    return coding == NumberCoding::BigEndian ? qFromBigEndian<T>(bytes) : qFromLittleEndian<T>(bytes);
}

/// Walks through text and binary numbers in memory. Going past the end is an `Error`.
class ByteCursor {
public:
    explicit ByteCursor(std::string_view bytes, Progress progress = {})
        : all_(bytes), rest_(bytes), progress_(std::move(progress)) {}

    std::string_view rest() const { return rest_; }
    bool isAtEnd() const { return rest_.empty(); }

    /// Cheap enough to call for each record.
    void reportProgress() {
        if (rest_.size() < nextReport_) reportNow();
    }

    void skipByteOrderMark();
    /// The rest of the line, without its end.
    std::string_view line();

    /// The next word, on any line. Empty at the end.
    std::string_view word() {
        while (!rest_.empty() && isBlank(rest_.front())) rest_.remove_prefix(1);
        return takeWord();
    }

    /// Empty at the line's end, which is not passed.
    std::string_view wordInLine() {
        while (!rest_.empty() && isBlank(rest_.front()) && !endsLine(rest_.front())) rest_.remove_prefix(1);
        return takeWord();
    }

    /// The number that a word which has just been read spells.
    template <class T> T parsed(std::string_view text) const {
        const char *const first = text.data() + text.starts_with('+'), *const end = text.data() + text.size();
        T value{};
        const std::from_chars_result result = std::from_chars(first, end, value);
        if (result.ec != std::errc() || result.ptr != end) throw unexpected(text, "a number");
        return value;
    }

    /// Through a double, since a float refuses what is too small for it.
    float floatInLine() { return static_cast<float>(parsed<double>(wordInLine())); }

    std::string_view take(std::size_t count) {
        if (count > rest_.size()) throw endsEarly();
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(count);
        return taken;
    }

    template <class T> T binary(NumberCoding coding) { return binaryNumberAt<T>(take(sizeof(T)).data(), coding); }

    double number(ElementType type, NumberCoding coding);

    /// Throws unless the rest can hold that many records, each of at least `leastBytes`.
    void requireRoom(std::uint64_t records, std::uint64_t leastBytes, const std::string& what) const;

    /// Names the line.
    Error unexpected(std::string_view found, const std::string& wanted) const;
    Error endsEarly() const;

private:
    static bool isBlank(char character) { return static_cast<unsigned char>(character) <= ' '; }
    static bool endsLine(char character) { return character == '\n' || character == '\r'; }

    std::string_view takeWord() {
        std::size_t length = 0;
        while (length < rest_.size() && !isBlank(rest_[length])) ++length;
        return take(length);
    }

    void reportNow();

    std::string_view all_, rest_;
    Progress progress_;
    std::size_t nextReport_ = std::string_view::npos; ///< in bytes left
};

} // namespace voxray
