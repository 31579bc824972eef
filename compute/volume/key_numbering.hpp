#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace voxray {

/// Numbers keys from 0, in the order in which they first come. A hash table with linear probing: for a million labels
/// it is several times as quick as one that allocates each entry.
class KeyNumbering {
public:
    std::uint32_t add(std::uint64_t key) {
        const std::size_t slot = slotOf(key);
        if (slots_[slot] != vacant) return slots_[slot];
        const std::uint32_t number = slots_[slot] = static_cast<std::uint32_t>(keys_.size());
        keys_.push_back(key);
        if (2 * keys_.size() > slots_.size()) grow();
        return number;
    }

    std::optional<std::uint32_t> find(std::uint64_t key) const {
        const std::uint32_t number = slots_[slotOf(key)];
        return number != vacant ? std::optional(number) : std::nullopt;
    }

    /// By their numbers.
    std::span<const std::uint64_t> keys() const { return keys_; }

private:
    static constexpr std::uint32_t vacant = UINT32_MAX;

    /// The key's own, or the vacant one that it would get. Fibonacci hashing spreads keys that are counted off.
    std::size_t slotOf(std::uint64_t key) const {
        std::size_t slot = (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> (64 - slotBits_);
        while (slots_[slot] != vacant && keys_[slots_[slot]] != key) slot = (slot + 1) & (slots_.size() - 1);
        return slot;
    }

    void grow() {
        slots_.assign(std::size_t{1} << ++slotBits_, vacant);
        for (std::uint32_t number = 0; number < keys_.size(); ++number) slots_[slotOf(keys_[number])] = number;
    }

    int slotBits_ = 6;
    std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(std::size_t{1} << slotBits_, vacant);
    std::vector<std::uint64_t> keys_;
};

} // namespace voxray
