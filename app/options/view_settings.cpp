#include "app/files/transfer_function_file.hpp"
#include "app/options/setting.hpp"
#include "app/scene/json_values.hpp"
#include "app/scene/properties.hpp"
#include "app/scene/scene_file.hpp"
#include "compute/volume/label_evidence.hpp"
#include "render/cleaning/cleaning.hpp"
#include "render/defaults/presets.hpp"

#include <QRegularExpression>

#include <set>

namespace voxray {
namespace {

using LayerChange = std::function<void(Layer&, Mode)>;

/// Whether the layers' kinds will be guessed, so that a flag's own meaning counts for more.
bool guessesKinds(const Options& options) {
    return !options.view.has("kind") && (options.files.isEmpty() || !holdsScene(options.files.front()));
}

void takeAs(Layer& layer, LayerKind kind) {
    const std::string name = layer.name;
    layer = reinterpreted(layer, kind, layer.channel);
    layer.name = name;
}

/// If no layer has values to draw, the first volume's are wanted.
void provideValues(Scene& scene) {
    if (std::ranges::count(scene.layers, LayerKind::Labels, &Layer::kind) < std::ssize(scene.layers)) return;
    for (Layer& layer : scene.layers)
        if (layer.source == scene.layers.front().source) takeAs(layer, LayerKind::Values);
}

void provideLabels(Scene& scene) {
    if (std::ranges::count(scene.layers, LayerKind::Labels, &Layer::kind) > 0) return;
    for (Layer& layer : scene.layers)
        if (layer.kind == LayerKind::Values && labelEvidenceOf(*layer.field) != LabelEvidence::None)
            takeAs(layer, LayerKind::Labels);
}

/// The kind of layer that alone has a use for the flag.
std::optional<LayerKind> kindImpliedBy(const QString& flag) {
    if (flag == "labels" || flag == "only-labels") return LayerKind::Labels;
    const QStringList ofValues{"preset",   "tf",        "threshold", "colour-map", "points",
                               "gradient", "iso-value", "range",     "slice-range"};
    return ofValues.contains(flag) ? std::optional(LayerKind::Values) : std::nullopt;
}

/// Finds a wrong value before any volume is read.
template <class Owner> void checkOnBlank(const Property<Owner>& property, const QJsonValue& value) {
    Owner blank;
    try {
        property.set(blank, value);
    } catch (const Error& error) {
        throw UsageError(error.what());
    }
}

Setting settingOf(SettingGroup group, const Property<Scene>& property, const QString& flag, const QString& help,
                  std::optional<bool> state = {}) {
    return {group, flag, property.valueName, help, [&property, state](Options& options, const QString& text) {
                const QJsonValue value = state ? QJsonValue(*state) : jsonFromFlag(text);
                checkOnBlank(property, value);
                if (property.name == "mode" && guessesKinds(options))
                    options.view.edits.push_back({"mode", provideValues});
                options.view.edits.push_back(
                    {property.name, [&property, value](Scene& scene) { property.set(scene, value); }});
            }};
}

void addSettings(std::vector<Setting>& all, SettingGroup group, const std::vector<Property<Scene>>& properties) {
    for (const Property<Scene>& property : properties) {
        if (!property.valueName.isEmpty()) {
            all.push_back(settingOf(group, property, property.name, property.help));
            continue;
        }
        const bool isOn = property.get({}).toBool();
        all.push_back(settingOf(group, property, property.name, property.help + (isOn ? "; on by default" : ""), true));
        all.push_back(settingOf(group, property, "no-" + property.name, {}, false));
    }
}

/// Where a volume has a layer for that channel already, its others would show the same again.
void showOnlyChannel(Scene& scene, const LayerChange& change) {
    const std::vector<Layer> before = scene.layers;
    const bool hasValues = std::ranges::count(before, LayerKind::Values, &Layer::kind) > 0;
    for (Layer& layer : scene.layers) {
        if (hasValues && layer.kind != LayerKind::Values) continue;
        const int own = layer.channel;
        change(layer, scene.mode);
        const auto showsIt = [&](const Layer& other) {
            return other.source == layer.source && other.channel == layer.channel;
        };
        if (layer.channel != own && std::ranges::any_of(before, showsIt)) layer.isVisible = false;
    }
}

/// "2:text" is for the second layer. Without a number it is for all of that kind, or for all if there are none.
Setting layerSetting(const QString& name, const QString& valueName, const QString& help,
                     const std::function<LayerChange(const QString& text)>& changeOf,
                     std::optional<LayerKind> kind = LayerKind::Values) {
    return {SettingGroup::Layer, name, valueName, help, [=](Options& options, const QString& text) {
                static const QRegularExpression numbered("^([0-9]{1,9}):");
                const QRegularExpressionMatch match = numbered.match(text);
                const std::optional<std::size_t> number =
                    match.hasMatch() ? std::optional(match.captured(1).toUInt()) : std::nullopt;
                const LayerChange change = changeOf(text.mid(match.capturedLength()));
                const std::optional<LayerKind> implied = guessesKinds(options) ? kindImpliedBy(name) : std::nullopt;
                options.view.edits.push_back(
                    {name, [=](Scene& scene) {
                         if (number && (*number < 1 || *number > scene.layers.size()))
                             throw UsageError(QString("expected a layer from 1 to %1").arg(scene.layers.size()));
                         if (number) {
                             Layer& layer = scene.layers[*number - 1];
                             if (implied && layer.kind != LayerKind::Colour) takeAs(layer, *implied);
                             return change(layer, scene.mode);
                         }
                         if (implied) (*implied == LayerKind::Values ? provideValues : provideLabels)(scene);
                         if (name == "channel") return showOnlyChannel(scene, change);
                         const bool isForAll = !kind || std::ranges::count(scene.layers, *kind, &Layer::kind) == 0;
                         for (Layer& layer : scene.layers)
                             if (isForAll || layer.kind == kind) change(layer, scene.mode);
                     }});
            }};
}

void changeLabels(Layer& layer, const std::function<void(Label&)>& change) {
    std::vector<Label> labels = *layer.labels;
    std::ranges::for_each(labels, change);
    layer.labels = std::make_shared<const std::vector<Label>>(std::move(labels));
}

Setting settingOf(const Property<Layer>& property) {
    const bool isAboutPlace =
        QStringList{"move", "turn", "mirror", "scale", "visible", "cut", "hide"}.contains(property.name);
    const auto changeOf = [&property](const QString& text) -> LayerChange {
        const QJsonValue value = property.valueName == "TEXT" ? QJsonValue(text)
                                 : property.name == "labels"  ? labelRowsFromFlag(text)
                                                              : jsonFromFlag(text);
        checkOnBlank(property, value);
        // A scene file gives each label's colour in its row instead.
        if (property.name == "colour")
            return [&property, value](Layer& layer, Mode) {
                property.set(layer, value);
                if (layer.labels)
                    changeLabels(layer, [&](Label& label) { label.colour = glm::round(layer.tint * 255.0) / 255.0; });
            };
        return [&property, value](Layer& layer, Mode) { property.set(layer, value); };
    };
    const LayerKind kind = property.name == "labels" ? LayerKind::Labels : LayerKind::Values;
    return layerSetting(property.name, property.valueName, property.help, changeOf,
                        isAboutPlace ? std::nullopt : std::optional(kind));
}

std::vector<Setting> wholeLookSettings() {
    const auto preset = [](const QString& text) -> LayerChange {
        return [name = presetFrom(text)](Layer& layer, Mode) { layer = withPreset(layer, name); };
    };
    const auto file = [](const QString& path) -> LayerChange {
        return [path](Layer& layer, Mode) { layer = withTransferFile(layer, path); };
    };
    const auto threshold = [](const QString& text) -> LayerChange {
        levelFromJson(jsonFromFlag(text), nullptr);
        return [text](Layer& layer, Mode) {
            layer.isoValue = levelFromJson(jsonFromFlag(text), layer.field.get());
            layer.transfer = layer.transfer.withThreshold(layer.isoValue);
        };
    };
    const auto onlyLabels = [](const QString& text) -> LayerChange {
        std::set<LabelId> ids;
        for (const QString& part : text.split(',')) ids.insert(labelIdFrom(part));
        return [ids](Layer& layer, Mode) {
            if (!layer.labels) throw UsageError("expected a label map; --kind labels makes a layer one");
            changeLabels(layer, [&](Label& label) { label.isVisible = ids.contains(label.value); });
        };
    };
    return {
        layerSetting("preset", "NAME", presetNames().join(", ") + "; default: chosen from the data", preset),
        layerSetting("tf", "FILE", "a transfer function file: ours, Slicer's .vp[.json] or ParaView's JSON", file),
        layerSetting("threshold", "VALUE",
                     "iso: the surface's value; composite: slide the transfer function to begin here", threshold),
        layerSetting("only-labels", "VALUES", "show these labels, and hide the others", onlyLabels, LayerKind::Labels)};
}

/// Pieces are made of what the look shows, so this comes after all else.
Setting sieveSetting() {
    const auto sieve = [](const QString& text) -> LayerChange {
        const bool isLargest = text.compare("largest", Qt::CaseInsensitive) == 0;
        if (!isLargest && text.toDouble() < 1) throw UsageError("expected largest, or a number of voxels from 1 up");
        return [least = isLargest ? 0 : numberFrom(text, {1, 1e12})](Layer& layer, Mode mode) {
            addCleanup(layer, Sieve{matterOf(layer, mode), least});
        };
    };
    return layerSetting("keep-pieces", "WHICH",
                        "of what shows, keep the largest piece, or those of at least N voxels: largest or N", sieve);
}

} // namespace

std::vector<Setting> viewSettings() {
    std::vector<Setting> all;
    addSettings(all, SettingGroup::View, sceneProperties());
    addSettings(all, SettingGroup::Light, lightProperties());
    all.push_back({SettingGroup::View, "zoom", "Z",
                   "at 1 the volume's bounding sphere fills the picture's height; without it, what is visible is "
                   "framed; 0.01 to 10000",
                   [](Options& options, const QString& text) {
                       options.view.zoom = numberFrom(text, {0.01, 10000});
                   }});
    for (const Property<Layer>& property : layerProperties()) {
        // A whole look comes after what chooses the voxels, and before what refines it.
        if (property.name == "name") std::ranges::move(wholeLookSettings(), std::back_inserter(all));
        all.push_back(settingOf(property));
    }
    all.push_back(sieveSetting());
    return all;
}

} // namespace voxray
