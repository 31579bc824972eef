#pragma once

#include <string>
#include <type_traits>

namespace voxray {

/// The bytes of plain values, one after the other. Equal ones mean that what was made from the values can be kept, and
/// they keep no volume alive.
class Fingerprint {
public:
    template <class... Values> Fingerprint& add(const Values&... values) {
        static_assert((std::is_trivially_copyable_v<Values> && ...));
        (bytes_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
        return *this;
    }

    Fingerprint& join(const Fingerprint& other) {
        bytes_ += other.bytes_;
        return *this;
    }

    /// Calls `make` unless this equals `wanted`, and returns whether it did. If that throws, this equals nothing.
    template <class Make> bool update(const Fingerprint& wanted, const Make& make) {
        if (*this == wanted) return false;
        bytes_.clear();
        make();
        *this = wanted;
        return true;
    }

    bool operator==(const Fingerprint&) const = default;

private:
    std::string bytes_;
};

} // namespace voxray
