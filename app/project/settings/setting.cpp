#include "app/project/settings/setting.hpp"

#include "app/project/settings/json_values.hpp"

namespace voxray {

QString helpOf(const Declaration& setting) {
    const bool isNumber = setting.type == SettingType::Number || setting.type == SettingType::Integer;
    const QJsonValue& usual = setting.defaultValue;
    QStringList remarks;
    if (isNumber && setting.bounds.high < 1e5 && setting.bounds.low > -1e5)
        remarks.append(QString("%1 to %2").arg(setting.bounds.low).arg(setting.bounds.high));
    if (!setting.otherwise.isEmpty()) {
        remarks.append("default: " + setting.otherwise);
    } else if ((isNumber || setting.type == SettingType::Choice) && !usual.toVariant().toString().isEmpty()) {
        remarks.append("default: " + usual.toVariant().toString());
    } else if (usual == true) {
        remarks.append("on by default");
    }
    const QString help = QString(setting.help).replace("%1", setting.choices.join(", "));
    return remarks.isEmpty() ? help : help + "; " + remarks.join(", ");
}

QString valueNameOf(const Declaration& setting) {
    if (!setting.valueName.isEmpty()) return setting.valueName;
    switch (setting.type) {
    case SettingType::Switch: return "BOOL";
    case SettingType::Integer: return "N";
    case SettingType::Level: return "VALUE";
    case SettingType::LevelRange: return "LO,HI";
    case SettingType::Vector:
    case SettingType::Spacing: return "X,Y,Z";
    case SettingType::Colour: return "COLOUR";
    case SettingType::Choice: return "NAME";
    case SettingType::Text: return "TEXT";
    case SettingType::VolumeFile:
    case SettingType::TextFile:
    case SettingType::OutputFile: return "FILE";
    case SettingType::Number:
    case SettingType::Other: break;
    }
    return std::array{"X", "LENGTH", "MM", "S", "DEG", "SECONDS", "STOPS", "FACTOR"}[static_cast<int>(setting.unit)];
}

QJsonValue jsonOfText(const Declaration& setting, const QString& text) {
    const bool staysText = setting.type == SettingType::Text || setting.type == SettingType::OutputFile ||
                           setting.namesInput() || setting.type == SettingType::Vector ||
                           setting.type == SettingType::Spacing;
    return staysText ? QJsonValue(text) : jsonFromFlag(text);
}

} // namespace voxray
