// Makes settings from declarations.
#pragma once

#include "app/project/settings/json_values.hpp"
#include "app/project/settings/setting.hpp"

namespace voxray {

inline constexpr Bounds coordinates{-1e30, 1e30};

/// How a plain member is written and read. Numbers may be given as text, as users type them.
template <class Value> struct Codec {
    static_assert(std::is_enum_v<Value>, "give `declare` functions that write and read this type");
    static constexpr SettingType type = SettingType::Choice;
    static QJsonValue write(Value value, const Declaration& as) { return as.choices[static_cast<int>(value)]; }
    static Value read(const QJsonValue& json, const Declaration& as) {
        return static_cast<Value>(choiceFrom(json.toString(), as.choices));
    }
};

template <> struct Codec<bool> {
    static constexpr SettingType type = SettingType::Switch;
    static QJsonValue write(bool value, const Declaration& as) {
        return as.choices.isEmpty() ? QJsonValue(value) : as.choices[value ? 1 : 0];
    }
    static bool read(const QJsonValue& json, const Declaration& as) {
        return as.choices.isEmpty() ? boolFromJson(json) : choiceFrom(json.toString(), as.choices) == 1;
    }
};

template <class Number>
requires std::is_arithmetic_v<Number>
struct Codec<Number> {
    static constexpr SettingType type = std::is_integral_v<Number> ? SettingType::Integer : SettingType::Number;
    static QJsonValue write(Number value, const Declaration& /*as*/) { return value; }
    static Number read(const QJsonValue& json, const Declaration& as) {
        const double number = json.isString() ? numberFrom(json.toString()) : numberFromJson(json);
        if constexpr (std::is_integral_v<Number>) {
            return static_cast<Number>(wholeNumberWithin(number, as.bounds));
        } else {
            return numberWithin(number, as.bounds);
        }
    }
};

template <glm::length_t length, class Number> struct Codec<glm::vec<length, Number>> {
    using Vector = glm::vec<length, Number>;
    static constexpr SettingType type = SettingType::Vector;
    static QJsonValue write(const Vector& value, const Declaration& /*as*/) { return jsonOfVector(value); }
    static Vector read(const QJsonValue& json, const Declaration& as) {
        const QJsonArray parts = partsFromJson(json, length, as.type == SettingType::Spacing);
        Vector vector;
        for (int axis = 0; axis < length; ++axis) vector[axis] = Codec<Number>::read(parts[axis], as);
        return vector;
    }
};

template <> struct Codec<QString> {
    static constexpr SettingType type = SettingType::Text;
    static QJsonValue write(const QString& value, const Declaration& /*as*/) { return value; }
    static QString read(const QJsonValue& json, const Declaration& /*as*/) { return stringFromJson(json); }
};

template <class Value> struct Codec<std::optional<Value>> {
    static constexpr SettingType type = Codec<Value>::type;
    static QJsonValue write(const std::optional<Value>& value, const Declaration& as) {
        return value ? Codec<Value>::write(*value, as) : QJsonValue();
    }
    static std::optional<Value> read(const QJsonValue& json, const Declaration& as) {
        return json.isNull() ? std::nullopt : std::optional(Codec<Value>::read(json, as));
    }
};

template <class Owner> struct Declare {
    using Get = std::function<QJsonValue(const Owner&)>;
    using Set = std::function<void(Owner&, const QJsonValue&)>;

    /// One that is more than a member.
    static Setting<Owner> derived(Declaration as, Get get, Set set) {
        if (get) as.defaultValue = get(Owner{});
        return {std::move(as), std::move(get), std::move(set)};
    }

    /// `part` takes an owner, const or not, and returns the member.
    template <class Part, class Write, class Read>
    static Setting<Owner> member(Part part, const Declaration& as, Write write, Read read) {
        return derived(
            as, [=](const Owner& owner) { return QJsonValue(write(part(owner))); },
            [=](Owner& owner, const QJsonValue& json) { part(owner) = read(json); });
    }

    template <class Part> static Setting<Owner> member(Part part, Declaration as) {
        using Plain = Codec<std::remove_cvref_t<std::invoke_result_t<Part, Owner&>>>;
        if (as.type == SettingType::Other) as.type = as.choices.isEmpty() ? Plain::type : SettingType::Choice;
        return member(
            part, as, [as](const auto& value) { return Plain::write(value, as); },
            [as](const QJsonValue& json) { return Plain::read(json, as); });
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define PART(member)                                                                                                   \
    [](auto& owner) -> auto& {                                                                                         \
        return owner.member;                                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

} // namespace voxray
