#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/terminal.hpp"
#include "app/options/device_from_options.hpp"
#include "app/scene/json_values.hpp"
#include "compute/volume/statistics.hpp"

#include <QJsonArray>

#include <glm/matrix.hpp>

namespace voxray {
namespace {

using Facts = std::vector<std::pair<QString, QJsonValue>>;

Facts factsOf(const VolumeInfo& info, const std::optional<Statistics>& measured) {
    const glm::dmat4 rows = glm::transpose(info.worldFromVoxel);
    const Statistics values = measured.value_or(Statistics{});
    const auto ifMeasured = [&](const QJsonValue& value) { return measured ? value : QJsonValue(); };
    return {{"format", QString::fromStdString(info.format)},
            {"type", QString::fromStdString(std::string(nameOf(info.type)))},
            {"size", jsonOfVector(info.size)},
            {"channels", info.channels},
            {"timepoints", info.timepoints},
            {"spacing", jsonOfVector(info.spacing())},
            {"unit", QString::fromStdString(info.unit)},
            {"has_orientation", info.hasOrientation},
            {"world_from_voxel",
             QJsonArray{jsonOfVector(rows[0]), jsonOfVector(rows[1]), jsonOfVector(rows[2]), jsonOfVector(rows[3])}},
            {"min", ifMeasured(values.min)},
            {"max", ifMeasured(values.max)},
            {"mean", ifMeasured(values.mean)},
            {"centroid_voxel", ifMeasured(jsonOfVector(values.centroidVoxel))},
            {"centroid_lps",
             ifMeasured(jsonOfVector(glm::dvec3(info.worldFromVoxel * glm::dvec4(values.centroidVoxel, 1))))}};
}

constexpr int nameWidth = 18;

QString textOf(const QJsonValue& value) {
    if (value.isDouble()) return QString::number(value.toDouble(), 'g', 7);
    if (value.isBool()) return value.toBool() ? "yes" : "no";
    if (!value.isArray()) return value.toString().isEmpty() ? "none" : value.toString();
    QStringList parts;
    for (const auto& part : value.toArray()) parts.append(textOf(part));
    return parts.join(value[0].isArray() ? '\n' + QString(nameWidth, ' ') : "  ");
}

} // namespace

void runInfo(const Options& options) {
    const Volume volume = inputVolume(options, deviceSupplyFor(options.compute));
    const Facts facts = factsOf(volume.info, measure(volume, TerminalProgress("Measuring").callback()));

    QJsonArray warnings;
    for (const std::string& warning : volume.info.warnings) warnings.append(QString::fromStdString(warning));
    QJsonObject object{{"warnings", warnings}};
    QString text;
    for (const auto& [name, value] : facts) {
        object.insert(name, value);
        text += QString(name).replace('_', ' ').leftJustified(nameWidth) + textOf(value) + '\n';
    }
    if (options.asJson) return printResult(object);
    printResult(text);
}

} // namespace voxray
