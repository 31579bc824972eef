#include "app/project/scene_file/scene_names.hpp"

#include "app/formats/placement.hpp"
#include "app/project/operations/calculate.hpp"
#include "app/project/settings/project_settings.hpp"

#include <QJsonArray>

namespace voxray {
namespace {

/// Replaces each object of a list by what `take` leaves of it, and lists what that returns under the same key.
template <class Take> void takeFromEach(QJsonObject& owner, const QString& key, QJsonObject& names, Take take) {
    QJsonArray left, taken;
    for (const QJsonValue entry : owner.value(key).toArray()) {
        QJsonObject object = entry.toObject();
        taken.append(take(object));
        left.append(object);
    }
    if (left.isEmpty()) return;
    owner.insert(key, left);
    names.insert(key, taken);
}

template <class Owner> QJsonObject takeTexts(const Settings<Owner>& settings, QJsonObject& keys) {
    QJsonObject texts;
    for (const Declaration& setting : settings)
        if (setting.type == SettingType::Text) texts.insert(setting.name, keys.take(setting.name));
    return texts;
}

/// They are a model's atoms or a patient's electrodes, which only the files should give.
QJsonObject takeCentresOfZones(QJsonObject& layer) {
    constexpr qsizetype firstCentreColumn = 10;
    QJsonArray rows, centres;
    for (const QJsonValue entry : layer.value("hide").toArray()) {
        QJsonArray kept, taken;
        for (const QJsonValue cell : entry.toArray()) {
            const bool isCentre = entry[0] == "zone" && kept.size() == firstCentreColumn;
            taken.append(isCentre ? cell : QJsonValue());
            if (!isCentre) kept.append(cell);
        }
        rows.append(entry[0] == "zone" ? kept : entry);
        centres.append(entry[0] == "zone" ? taken : QJsonValue());
    }
    if (rows == layer.value("hide").toArray()) return {};
    layer.insert("hide", rows);
    return {{"hide", centres}};
}

/// Gives the operands letters, unless they have them.
void takeNamesOfOperands(QJsonObject& volume, QJsonObject& names) {
    std::vector<std::string> own;
    for (const QJsonValue operand : volume.value("operands").toArray())
        own.push_back(operand["name"].toString().toStdString());
    if (std::ranges::all_of(own, [](const std::string& name) { return name.size() == 1; }))
        return takeFromEach(volume, "operands", names, takeCentresOfZones);

    names.insert("expression", volume.value("expression"));
    const QString text = volume.value("expression").toString();
    const Expression expression = parseExpression(text.toStdString(), own);
    QString lettered;
    qsizetype copied = 0;
    for (const Expression::Step& step : expression.steps) {
        if (step.kind != Expression::Step::Kind::Input) continue;
        lettered += text.mid(copied, step.column - 1 - copied) + letterOfLayer(step.index);
        copied = step.column - 1 + std::ssize(own[step.index]);
    }
    volume.insert("expression", lettered + text.mid(copied));
    std::size_t index = 0;
    takeFromEach(volume, "operands", names, [&](QJsonObject& operand) {
        QJsonObject name = takeCentresOfZones(operand);
        name.insert("name", operand.value("name"));
        operand.insert("name", letterOfLayer(index++));
        return name;
    });
}

QJsonObject takeNamesOfVolume(QJsonObject& volume) {
    QJsonObject names;
    if (volume.contains("unit") && !lengthUnit(volume.value("unit").toString()).metres)
        names.insert("unit", volume.take("unit"));
    takeNamesOfOperands(volume, names);
    if (!volume.contains("painted")) return names;
    // A mask of a head shows its face.
    QJsonObject painting = volume.value("painted").toObject(), taken;
    for (const char* key : {"voxels", "on", "from", "unit"}) taken.insert(key, painting.take(key));
    volume.insert("painted", painting);
    names.insert("painted", taken);
    return names;
}

QJsonValue overlaidWithNames(const QJsonValue& value, const QJsonValue& names) {
    if (names.isObject()) return withNames(value.toObject(), names.toObject());
    if (!names.isArray()) return names.isString() || names.isDouble() ? names : value;
    const QJsonArray own = value.toArray(), named = names.toArray();
    QJsonArray both;
    for (qsizetype index = 0; index < std::max(own.size(), named.size()); ++index)
        both.append(overlaidWithNames(own.at(index), named.at(index)));
    return both;
}

} // namespace

QJsonObject takeNamesOfLayer(QJsonObject& layer) {
    constexpr qsizetype nameColumn = 3;
    QJsonObject names = withNames(takeTexts(layerSettings(), layer), takeCentresOfZones(layer));
    if (!layer.value("labels")[0].isArray()) return names;
    QJsonArray rows, labelNames;
    for (const QJsonValue entry : layer.value("labels").toArray()) {
        QJsonArray row = entry.toArray();
        labelNames.append(QJsonArray{QJsonValue(), QJsonValue(), QJsonValue(), row.takeAt(nameColumn)});
        rows.append(row);
    }
    layer.insert("labels", rows);
    names.insert("labels", labelNames);
    return names;
}

QJsonObject takeNames(QJsonObject& scene) {
    QJsonObject names = takeTexts(projectSettings(), scene);
    takeFromEach(scene, "volumes", names, takeNamesOfVolume);
    takeFromEach(scene, "layers", names, takeNamesOfLayer);
    takeFromEach(scene, "keyframes", names, takeNames);
    return names;
}

QJsonObject withNames(const QJsonObject& scene, const QJsonObject& names) {
    QJsonObject named = scene;
    for (auto entry = names.begin(); entry != names.end(); ++entry)
        named.insert(entry.key(), overlaidWithNames(scene[entry.key()], *entry));
    return named;
}

} // namespace voxray
