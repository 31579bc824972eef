#include "app/formats/annotations.hpp"

#include <QRegularExpression>

#include <glm/common.hpp>

namespace voxray {

QString hexOfColour(glm::dvec3 colour) {
    const glm::ivec3 bytes = glm::round(glm::clamp(colour, 0.0, 1.0) * 255.0);
    return QString::asprintf("%02x%02x%02x", bytes.r, bytes.g, bytes.b);
}

std::optional<glm::dvec3> colourOfHexText(const QString& text) {
    static const QRegularExpression digits(R"(^\s*#?([[:xdigit:]]{6})\s*$)");
    const QRegularExpressionMatch match = digits.match(text);
    if (!match.hasMatch()) return std::nullopt;
    const uint rgb = match.captured(1).toUInt(nullptr, 16);
    return glm::dvec3(rgb >> 16, rgb >> 8 & 255, rgb & 255) / 255.0;
}

std::optional<double> secondsInUnit(const QString& name) {
    static const std::pair<double, QStringList> units[] = {{1e-12, {"ps", "picosecond"}},
                                                           {1e-9, {"ns", "nsec", "nanosecond"}},
                                                           {1e-6, {"us", "µs", "μs", "usec", "microsecond"}},
                                                           {1e-3, {"ms", "msec", "millisecond"}},
                                                           {1, {"s", "sec", "second"}},
                                                           {60, {"min", "minute"}},
                                                           {3600, {"h", "hr", "hour"}},
                                                           {86400, {"d", "day"}}};
    const QString word = name.trimmed().toLower();
    for (const auto& [seconds, names] : units)
        if (names.contains(word) || (word.size() > 2 && word.endsWith('s') && names.contains(word.chopped(1))))
            return seconds;
    return std::nullopt;
}

} // namespace voxray
