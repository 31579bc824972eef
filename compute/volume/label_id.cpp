#include "compute/volume/label_id.hpp"

#include <array>
#include <charconv>

namespace voxray {
namespace {

template <class T> std::optional<T> wholeTextAs(std::string_view text) {
    T value{};
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    return failure == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

} // namespace

std::optional<LabelId> LabelId::parse(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    if (const auto positive = wholeTextAs<std::uint64_t>(text)) return *positive;
    if (const auto negative = wholeTextAs<std::int64_t>(text)) return *negative;
    const std::optional<double> real = wholeTextAs<double>(text);
    return real && std::isfinite(*real) ? std::optional<LabelId>(*real) : std::nullopt;
}

std::string LabelId::text() const {
    const double magnitude = std::abs(nearest_);
    if (nearest_ != std::floor(nearest_) || magnitude > 0x1p64) {
        std::array<char, 32> digits{};
        return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), nearest_).ptr};
    }
    // The largest ids round to 2⁶⁴, which is 0 in the arithmetic of the sum.
    const std::uint64_t rounded = magnitude == 0x1p64 ? 0 : static_cast<std::uint64_t>(magnitude);
    if (magnitude == 0x1p64 && isDouble()) return nearest_ < 0 ? "-18446744073709551616" : "18446744073709551616";
    const auto rest = static_cast<std::int64_t>(nearest_ < 0 ? -remainder_ : remainder_);
    return std::string(nearest_ < 0 ? "-" : "").append(std::to_string(rounded + static_cast<std::uint64_t>(rest)));
}

} // namespace voxray
