#pragma once

#include "app/options/conversion.hpp"

#include <QStringList>

#include <glm/vec4.hpp>

#include <string_view>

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
QStringList partsOf(const QString& text, int count);

template <class Vector> Vector vectorFrom(const QString& text, Bounds bounds) {
    Vector vector;
    const QStringList parts = partsOf(text, Vector::length());
    for (int axis = 0; axis < Vector::length(); ++axis) {
        if constexpr (std::is_integral_v<typename Vector::value_type>) {
            vector[axis] = static_cast<int>(wholeNumberFrom(parts[axis], bounds));
        } else {
            vector[axis] = numberFrom(parts[axis], bounds);
        }
    }
    return vector;
}

/// One number stands for all axes.
template <class Vector> Vector oneOrEachFrom(const QString& text, Bounds bounds) {
    return partsOf(text).size() == 1 ? Vector(numberFrom(text, bounds)) : vectorFrom<Vector>(text, bounds);
}

/// The index of the name, in any letter case.
int choiceFrom(const QString& text, const QStringList& names);

QStringList presetNames();
std::string_view presetFrom(const QString& text);

/// Three lengths, or one for all axes.
glm::dvec3 spacingFrom(const QString& text);

/// A unit of length as people spell it, in Voxray's own spelling.
std::string unitFrom(const QString& text);

ElementType typeFrom(const QString& text);

/// "10:20", where either number may be left out.
IndexRange indexRangeFrom(const QString& text);

/// A name, #RRGGBB or "transparent", as RGBA.
glm::vec4 colourFrom(const QString& text);

} // namespace voxray
