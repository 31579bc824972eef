#pragma once

#include "app/project/settings/text_values.hpp"
#include "render/scene/render_layer.hpp"

#include <QJsonArray>
#include <QJsonValue>

namespace voxray {

/// What a flag's text stands for: "2" a number, "1,2,3" a list, "1,2;3,4" a list of lists, and other words themselves.
QJsonValue jsonFromFlag(const QString& text);

template <class Vector> QJsonArray jsonOfVector(const Vector& vector) {
    QJsonArray array;
    // Adding zero turns −0, which a change of axes leaves behind, into 0.
    for (int axis = 0; axis < Vector::length(); ++axis) array.append(vector[axis] + 0.0);
    return array;
}

QJsonArray jsonOf(const TransferFunction& transfer);
QJsonArray jsonOf(const GradientOpacity& gradient);
QJsonValue jsonOf(const std::optional<ValueRange>& range);
QJsonValue jsonOfType(std::optional<ElementType> type);

// Each throws `UsageError` with what was expected.

bool boolFromJson(const QJsonValue& value);
QString stringFromJson(const QJsonValue& value);
double numberFromJson(const QJsonValue& value, Bounds bounds = {});
int wholeNumberFromJson(const QJsonValue& value, Bounds bounds);
std::vector<double> numbersFromJson(const QJsonValue& value, int count, Bounds bounds = {});
glm::dvec3 vectorFromJson(const QJsonValue& value, Bounds bounds = {});

/// Of a list, or of text such as "640x480". With `mayBeOne`, a single part stands for all.
QJsonArray partsFromJson(const QJsonValue& value, int count, bool mayBeOne = false);

/// A name, #RRGGBB, or three or four fractions.
glm::dvec4 colourFromJson(const QJsonValue& value);

/// A list of lists. A plain list is one row.
QJsonArray rowsFromJson(const QJsonValue& value, qsizetype most);

/// A number, or standard deviations from the field's mean, such as "3sigma" or "3σ".
double levelFromJson(const QJsonValue& value, const Field* field);
std::optional<ValueRange> rangeFromJson(const QJsonValue& value, const Field* field);

ElementType typeFromJson(const QJsonValue& value);
TransferFunction transferFromJson(const QJsonValue& value);
GradientOpacity gradientFromJson(const QJsonValue& value);

} // namespace voxray
