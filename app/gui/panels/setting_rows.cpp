// The rows that a form makes from declared settings.
#include "app/gui/panels/form.hpp"
#include "app/gui/panels/position_row.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/settings/json_values.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

struct BoundSetting {
    const Declaration& declared;
    Binding<QJsonValue> json;

    template <class Value, class Read, class Write> Binding<Value> as(Read read, Write write) const {
        return {
            [read, get = json.get](const Project& project, const Layer& layer) { return read(get(project, layer)); },
            [write, set = json.set](Project& project, Layer& layer, const Value& value) {
                set(project, layer, write(value));
            }};
    }
};

BoundSetting boundSetting(const QString& name) {
    if (const Setting<Project>* const own = findSetting(projectSettings(), name))
        return {*own,
                {[own](const Project& project, const Layer&) { return own->get(project); },
                 [own](Project& project, Layer&, const QJsonValue& value) { own->set(project, value); }}};
    const Setting<Layer>* const own = findSetting(layerSettings(), name);
    return {*own,
            {[own](const Project&, const Layer& layer) { return own->get(layer); },
             [own](Project&, Layer& layer, const QJsonValue& value) { own->set(layer, value); }}};
}

} // namespace

QWidget* Form::control(const QString& name) {
    placed_.insert(name);
    const BoundSetting setting = boundSetting(name);
    const Declaration& declared = setting.declared;
    const QString id = objectNameOf(name), title = declared.row.title;
    const auto triple = [&] {
        return setting.as<glm::dvec3>(
            [](const QJsonValue& value) {
                return glm::dvec3(value[0].toDouble(), value[1].toDouble(), value[2].toDouble());
            },
            jsonOfVector<glm::dvec3>);
    };
    switch (declared.type) {
    case SettingType::Switch: return toggle(id, title, setting.as<bool>(boolFromJson, std::identity()));
    case SettingType::Choice:
        return choice(id, title, declared.row.choiceTitles.isEmpty() ? declared.choices : declared.row.choiceTitles,
                      setting.as<int>(
                          [&declared](const QJsonValue& value) {
                              return static_cast<int>(declared.choices.indexOf(value.toString()));
                          },
                          [&declared](int index) { return declared.choices[index]; }));
    case SettingType::Colour: return colour(id, title, triple());
    case SettingType::Vector:
        return declared.followsAxes() ? positionControl(*this, id, title, scaleOf(declared), triple())
                                      : vector(id, title, scaleOf(declared), triple());
    case SettingType::Number:
    case SettingType::Integer:
    case SettingType::Level: break;
    default: qFatal("the setting %s needs a row that is made by hand", qPrintable(name));
    }
    const Binding<double> value =
        setting.as<double>([](const QJsonValue& json) { return json.toDouble(); }, std::identity());
    const bool slides = declared.row.slider || declared.type == SettingType::Level;
    return slides ? slider(id, title, scaleOf(declared), value) : number(id, title, scaleOf(declared), value);
}

QWidget* Form::add(const QString& name) {
    const Declaration& declared = boundSetting(name).declared;
    QWidget* const row = addRow(declared.type == SettingType::Switch ? QString() : declared.row.title, control(name));
    showLike(name, {row});
    return row;
}

void Form::showLike(const QString& name, const std::vector<QWidget*>& rows) {
    if (const auto isShown = boundSetting(name).declared.row.isShown) showWhen(rows, isShown);
}

void Form::addRemaining(Section section) {
    const auto addIfDue = [&](const Declaration& setting) {
        if (section != Section::None && setting.row.section == section && !placed_.contains(setting.name))
            add(setting.name);
    };
    std::ranges::for_each(projectSettings(), addIfDue);
    std::ranges::for_each(layerSettings(), addIfDue);
}

} // namespace voxray
