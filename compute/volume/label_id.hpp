#pragma once

#include <cmath>
#include <compare>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace voxray {

/// The number that names a label. It holds every double, and the 64-bit ids of connectomes, which a double would merge.
class LabelId {
public:
    constexpr LabelId(double value = 0) : nearest_(value == 0 ? 0 : value) {}

    template <std::integral T> constexpr LabelId(T value) {
        // Each half is exact as a double, and so is what their sum rounds off.
        const auto low = static_cast<double>(static_cast<std::uint32_t>(value));
        const double high = static_cast<double>(static_cast<std::int64_t>(value >> (sizeof(T) == 8 ? 32 : 0))) * 0x1p32;
        nearest_ = static_cast<double>(value);
        if constexpr (sizeof(T) == 8) remainder_ = high - nearest_ + low;
    }

    /// Nothing unless the whole text is a finite number.
    static std::optional<LabelId> parse(std::string_view text);

    double nearestDouble() const { return nearest_; }
    bool isDouble() const { return remainder_ == 0; }
    /// With all its digits.
    std::string text() const;

    // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the 0 that an ordering is compared with
    auto operator<=>(const LabelId&) const = default;

private:
    double nearest_ = 0;
    double remainder_ = 0;
};

} // namespace voxray
