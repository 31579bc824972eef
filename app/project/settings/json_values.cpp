#include "app/project/settings/json_values.hpp"

#include "app/formats/open_volume.hpp"

#include <QRegularExpression>

namespace voxray {

QJsonValue jsonFromFlag(const QString& text) {
    for (const QChar separator : {';', ','}) {
        if (!text.contains(separator)) continue;
        QJsonArray parts;
        for (const QString& part : text.split(separator)) parts.append(jsonFromFlag(part));
        return parts;
    }
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? QJsonValue(number) : QJsonValue(text.trimmed());
}

QJsonArray jsonOf(const TransferFunction& transfer) {
    QJsonArray rows;
    for (const auto& [value, colour, opacity] : transfer.points())
        rows.append(QJsonArray{value, colour.r, colour.g, colour.b, opacity});
    return rows;
}

QJsonArray jsonOf(const GradientOpacity& gradient) {
    QJsonArray rows;
    for (const auto& [magnitude, factor] : gradient) rows.append(QJsonArray{magnitude, factor});
    return rows;
}

QJsonValue jsonOf(const std::optional<ValueRange>& range) {
    return range ? QJsonArray{range->low, range->high} : QJsonValue();
}

QJsonValue jsonOfType(std::optional<ElementType> type) {
    return type ? QString::fromUtf8(nameOf(*type)) : QJsonValue();
}

ElementType typeFromJson(const QJsonValue& value) {
    if (const std::optional<ElementType> type = elementTypeFromName(value.toString())) return *type;
    throw UsageError("expected a type such as uint8, int16 or float32");
}

bool boolFromJson(const QJsonValue& value) {
    if (value.isBool()) return value.toBool();
    return choiceFrom(value.toString(), {"false", "true"}) == 1;
}

QString stringFromJson(const QJsonValue& value) {
    if (!value.isString()) throw UsageError("expected text");
    return value.toString();
}

double numberFromJson(const QJsonValue& value, Bounds bounds) {
    return numberWithin(value.toDouble(std::nan("")), bounds);
}

int wholeNumberFromJson(const QJsonValue& value, Bounds bounds) {
    return static_cast<int>(wholeNumberWithin(numberFromJson(value), bounds));
}

std::vector<double> numbersFromJson(const QJsonValue& value, int count, Bounds bounds) {
    if (value.toArray().size() != count) throw UsageError(QString("expected %1 numbers").arg(count));
    std::vector<double> numbers;
    for (const auto& part : value.toArray()) numbers.push_back(numberFromJson(part, bounds));
    return numbers;
}

glm::dvec3 vectorFromJson(const QJsonValue& value, Bounds bounds) {
    const std::vector<double> numbers = numbersFromJson(value, 3, bounds);
    return {numbers[0], numbers[1], numbers[2]};
}

QJsonArray partsFromJson(const QJsonValue& value, int count, bool mayBeOne) {
    QJsonArray parts = value.isString()  ? QJsonArray::fromStringList(partsOf(value.toString()))
                       : value.isArray() ? value.toArray()
                                         : QJsonArray({value});
    if (mayBeOne && parts.size() == 1)
        while (parts.size() < count) parts.append(parts.at(0));
    if (parts.size() != count) throw UsageError(QString("expected %1 numbers").arg(count));
    return parts;
}

glm::dvec4 colourFromJson(const QJsonValue& value) {
    if (!value.isArray()) return colourFrom(value.toString());
    if (value.toArray().size() != 4) return {vectorFromJson(value, {0, 1}), 1};
    const std::vector<double> numbers = numbersFromJson(value, 4, {0, 1});
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

QJsonArray rowsFromJson(const QJsonValue& value, qsizetype most) {
    if (value.toString() == "none") return {};
    if (!value.isArray()) throw UsageError("expected a list");
    QJsonArray rows = value.toArray();
    if (!rows.isEmpty() && !rows.at(0).isArray()) {
        rows = {};
        rows.append(value);
    }
    if (rows.size() > most) throw UsageError(QString("expected at most %1").arg(most));
    return rows;
}

double levelFromJson(const QJsonValue& value, const Field* field) {
    static const QRegularExpression inDeviations("^(.*?)(σ|sigma|sd)$", QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = inDeviations.match(value.toString());
    if (!match.hasMatch()) return numberFromJson(value);
    const Moments moments = field != nullptr ? momentsOf(*field) : Moments{0, 1};
    return std::clamp(moments.mean + numberFrom(match.captured(1), {-1e6, 1e6}) * moments.deviation, -1e300, 1e300);
}

std::optional<ValueRange> rangeFromJson(const QJsonValue& value, const Field* field) {
    if (value.isNull()) return std::nullopt;
    if (value.toArray().size() != 2) throw UsageError("expected 2 numbers");
    const ValueRange range{levelFromJson(value[0], field), levelFromJson(value[1], field)};
    // Without the data, a number and a deviation cannot be compared.
    const bool isComparable = field != nullptr || value[0].type() == value[1].type();
    if (isComparable && range.low >= range.high) throw UsageError("expected LO to be below HI");
    return range;
}

TransferFunction transferFromJson(const QJsonValue& value) {
    std::vector<TransferPoint> points;
    for (const auto& row : rowsFromJson(value, 1 << 17)) {
        const QJsonArray n = row.toArray();
        if (n.size() != 5 || !std::all_of(n.begin(), n.end(), [](const QJsonValue& part) { return part.isDouble(); }))
            throw UsageError(QString("point %1 is not five numbers: value, r, g, b, opacity").arg(points.size() + 1));
        points.push_back({n[0].toDouble(), {n[1].toDouble(), n[2].toDouble(), n[3].toDouble()}, n[4].toDouble()});
    }
    return TransferFunction(std::move(points));
}

GradientOpacity gradientFromJson(const QJsonValue& value) {
    GradientOpacity points;
    for (const auto& row : rowsFromJson(value, 1024)) {
        const std::vector<double> numbers = numbersFromJson(row, 2, {0, 1e300});
        if (numbers[1] > 1) throw UsageError("expected factors from 0 to 1");
        points.push_back({numbers[0], numbers[1]});
    }
    std::ranges::stable_sort(points, {}, &GradientPoint::magnitude);
    return points;
}

} // namespace voxray
