#pragma once

#include "app/project/usage_error.hpp"

#include <QStringList>

#include <glm/vec4.hpp>

namespace voxray {

// Each reads a setting's value, the same in every locale, or throws `UsageError` with what was expected.

struct Bounds {
    double low = -1e300;
    double high = 1e300;
};

inline constexpr Bounds lengthBounds{1e-30, 1e30};

double numberWithin(double number, Bounds bounds);
qint64 wholeNumberWithin(double number, Bounds bounds);
double numberFrom(const QString& text, Bounds bounds = {});
qint64 wholeNumberFrom(const QString& text, Bounds bounds);

/// "512M", "1.5 GB" or "2GiB", all in powers of 1024, or a plain number of bytes.
qint64 byteCountFrom(const QString& text, qint64 least);

/// The parts of a list such as "640x480" or "0,100".
QStringList partsOf(const QString& text);

/// The index of the name, in any letter case.
int choiceFrom(const QString& text, const QStringList& names);

/// A unit of length as people spell it, in Voxray's own spelling.
std::string unitFrom(const QString& text);

/// A name, #RRGGBB or "transparent", as RGBA.
glm::vec4 colourFrom(const QString& text);

} // namespace voxray
