#include "app/formats/readers/arrays/array_attributes.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QJsonArray>

namespace voxray {
namespace {

const char* const timeStepNames[] = {"time_step",     "timestep",       "dt",       "time_increment",
                                     "time_interval", "frame_interval", "finterval"};
const char* const timeUnitNames[] = {"time_unit", "time_units", "tunit"};

} // namespace

std::vector<double> numbersOfAttribute(const QJsonValue& value) {
    std::vector<double> numbers;
    for (const QJsonValue part : value.isArray() ? value.toArray() : QJsonArray{value}) {
        if (part.isDouble()) numbers.push_back(part.toDouble());
        // A comma is a decimal one, or ends its number.
        for (QString word : part.toString().simplified().split(' ', Qt::SkipEmptyParts)) {
            if (word.endsWith(',')) word.chop(1);
            numbers.push_back(parseNumber<double>(word.replace(',', '.').toStdString()).value_or(NAN));
        }
    }
    const bool areFinite = std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
    return areFinite ? numbers : std::vector<double>();
}

std::optional<double> usualStepOf(const std::vector<double>& coordinates, const std::string& what, Notices& warnings) {
    std::vector<double> steps;
    for (std::size_t at = 1; at < coordinates.size(); ++at) steps.push_back(coordinates[at] - coordinates[at - 1]);
    if (steps.empty() || !std::ranges::all_of(steps, [](double step) { return std::isfinite(step); })) return {};
    std::ranges::sort(steps);
    const double median = steps[(steps.size() - 1) / 2];
    if (median == 0) return std::nullopt;
    if (std::erase_if(steps, [&](double step) { return std::abs(step / median - 1) > 0.25; }) > 0)
        warnings.push_back("its " + what + " are unevenly spaced, and their usual step is taken for all");
    double sum = 0;
    for (const double step : steps) sum += step;
    return sum / static_cast<double>(steps.size());
}

QStringList meaningAttributes() {
    return QStringList{"value_unit", "value_units", "unit", "units"} +
           QStringList(std::begin(timeStepNames), std::end(timeStepNames)) +
           QStringList(std::begin(timeUnitNames), std::end(timeUnitNames));
}

std::string statedUnitOfValue(const QJsonObject& attributes) {
    for (const QString name : {"value_unit", "value_units", "unit", "units"}) {
        const QString text = attributes[name].toString().trimmed();
        const LengthUnit length = lengthUnit(text);
        const bool isOfValues = name.startsWith("value") || text == "%" || (!length.metres && !length.symbol.empty());
        if (isOfValues && !text.isEmpty() && text != "1") return printable(text.left(64).toStdString());
    }
    return {};
}

std::optional<double> statedTimeStep(const QJsonObject& attributes, const std::vector<AxisRole>& roles) {
    const qsizetype axis = std::ranges::find(roles, AxisRole::Time) - roles.begin();
    if (axis == std::ssize(roles)) return std::nullopt;
    const auto inSeconds = [](double step, const QString& unit) -> std::optional<double> {
        const std::optional<double> seconds = secondsInUnit(unit);
        return seconds && step > 0 ? std::optional(step * *seconds) : std::nullopt;
    };
    std::optional<QString> unit;
    for (const char* const name : timeUnitNames)
        if (attributes[name].isString()) unit = attributes[name].toString();
    for (const char* const name : timeStepNames)
        if (const std::vector<double> step = numbersOfAttribute(attributes[name]); step.size() == 1)
            return inSeconds(step.front(), unit.value_or("s"));

    // A spacing for each axis has one for time, but that is often a mere 1 unless it has a unit.
    for (const char* const name : {"unit", "units"})
        if (const QJsonArray units = attributes[name].toArray(); !unit && units.size() == std::ssize(roles))
            unit = units[axis].toString();
    for (const QString& name : spacingAttributes())
        if (const auto steps = numbersOfAttribute(attributes[name]); unit && steps.size() == roles.size())
            return inSeconds(steps[axis], *unit);
    return std::nullopt;
}

} // namespace voxray
