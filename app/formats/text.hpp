#pragma once

#include "compute/notice.hpp"

#include <QString>

#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace voxray {

/// UTF-8, or what a byte order mark says.
QString textOf(const QByteArray& bytes);

/// What ends the lines of a text that begins so: a carriage return if the first has no line feed. It is settled once,
/// since binary data after a carriage return may begin with a line feed.
char lineEndOf(const QByteArray& start);

/// Text from a file, cut to a length that fits in a message.
std::string inQuotes(const QString& text);

/// The text with a question mark for all that could break a line or steer a terminal.
std::string printable(const std::string& text);
Notice printable(Notice notice);

Notice noticeOf(const QString& text, Remedy remedy = Remedy::None);

/// Only the letters and digits, in lower case, so that "Byte_Skip" and "byte skip" compare equal.
QString keyword(const QString& text);

/// The number that the whole text spells, in any locale, if `T` can hold it.
template <class T> std::optional<T> parseNumber(std::string_view text) {
    // Going through a double admits "2.0" and "1e3" as integers, but would round those of 64 bits.
    using Parsed = std::conditional_t<std::is_integral_v<T> && sizeof(T) == sizeof(double), T, double>;
    if (text.starts_with('+')) text.remove_prefix(1);
    Parsed value{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
    if constexpr (std::is_integral_v<T> && !std::is_integral_v<Parsed>) {
        using Range = std::numeric_limits<T>;
        if (value != std::floor(value) || value < Range::min() || value > Range::max()) return std::nullopt;
    }
    return static_cast<T>(value);
}

} // namespace voxray
