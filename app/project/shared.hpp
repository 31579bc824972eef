#pragma once

#include <memory>

namespace voxray {

/// A value that never changes, so that its copies share it.
template <class Value> class Shared {
public:
    /// Takes `likely` in place of a copy, if that is equal.
    explicit Shared(const Value& value, const Shared* likely = nullptr)
        : value_(likely != nullptr && **likely == value ? likely->value_ : std::make_shared<const Value>(value)) {}

    const Value& operator*() const { return *value_; }
    const Value* operator->() const { return value_.get(); }

    bool operator==(const Shared& other) const { return value_ == other.value_ || *value_ == *other.value_; }

private:
    std::shared_ptr<const Value> value_;
};

} // namespace voxray
