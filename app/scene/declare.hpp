#pragma once

#include "app/scene/json_values.hpp"
#include "app/scene/properties.hpp"

namespace voxray {

inline constexpr Bounds coordinates{-1e30, 1e30};

/// Declares properties by type. `member` takes an owner, const or not, and returns the part that is meant.
template <class Owner> struct Declare {
    template <class Member, class ToJson, class FromJson>
    static Property<Owner> any(const QString& name, const QString& valueName, const QString& help, Member member,
                               ToJson toJson, FromJson fromJson) {
        return {name, valueName, help, [=](const Owner& owner) { return QJsonValue(toJson(member(owner))); },
                [=](Owner& owner, const QJsonValue& value) { member(owner) = fromJson(value); }};
    }

    template <class Member> static Property<Owner> toggle(const QString& name, const QString& help, Member member) {
        return any(name, {}, help, member, std::identity(), boolFromJson);
    }

    template <class Member>
    static Property<Owner> number(const QString& name, const QString& valueName, Bounds bounds, QString help,
                                  Member member) {
        const Owner defaults;
        if (bounds.high < 1e9)
            help += QString("; %1 to %2, default %3").arg(bounds.low).arg(bounds.high).arg(member(defaults));
        return any(name, valueName, help, member, std::identity(),
                   [=](const QJsonValue& value) { return numberFromJson(value, bounds); });
    }

    template <class Member>
    static Property<Owner> vector(const QString& name, Bounds bounds, const QString& help, Member member) {
        return any(name, "X,Y,Z", help, member, jsonOfVector<glm::dvec3>,
                   [=](const QJsonValue& value) { return vectorFromJson(value, bounds); });
    }

    /// `names` are in the order of the member's values.
    template <class Member>
    static Property<Owner> choice(const QString& name, const QStringList& names, const QString& help, Member member) {
        using Choice = std::remove_cvref_t<std::invoke_result_t<Member, Owner&>>;
        return any(
            name, "NAME", help.arg(names.join(", ")), member,
            [=](Choice value) { return names[static_cast<int>(value)]; },
            [=](const QJsonValue& value) { return static_cast<Choice>(choiceFrom(value.toString(), names)); });
    }
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a member's name
#define PART(member)                                                                                                   \
    [](auto& owner) -> auto& {                                                                                         \
        return owner.member;                                                                                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

} // namespace voxray
