#include "app/project/appearance.hpp"
#include "app/project/defaults/overlays.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/files/transfer_function_file.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/settings/declare.hpp"
#include "app/project/settings/label_settings.hpp"
#include "app/project/settings/project_settings.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

using OfLayer = Declare<Layer>;

const Field* fieldOrNone(const Layer& layer) {
    return layer.payload ? layer.field().get() : nullptr;
}

/// Stored, it only says where the transfer function came from, which is empty if from none.
Setting<Layer> presetSetting() {
    QStringList names;
    for (const Preset& preset : presets()) names.append(QString::fromUtf8(preset.name));
    Setting<Layer> setting = OfLayer::derived(
        {.name = "preset",
         .type = SettingType::Choice,
         .choices = names,
         .help = "%1",
         .otherwise = "chosen from the data",
         .excludes = "tf",
         .forKind = &valuesKind,
         .impliesKind = true},
        [](const Layer& layer) { return QString::fromStdString(layer.appearance.preset); },
        [names](Layer& layer, const QJsonValue& value) {
            if (value.isNull() || value == "") return layer.appearance.preset.clear();
            const std::string_view name = presets()[choiceFrom(value.toString(), names)].name;
            if (layer.payload) layer = withPreset(layer, name);
        });
    setting.parse = [names](const QString& text) { return names[choiceFrom(text, names)]; };
    return setting;
}

Declaration ofValues(Declaration as) {
    as.forKind = &valuesKind;
    as.impliesKind = true;
    return as;
}

/// One that only changes others, and so is not stored. It is checked on a blank layer, where `change` is left out.
template <class Read, class Change> Setting<Layer> shorthand(const Declaration& as, Read read, Change change) {
    return OfLayer::derived(ofValues(as), {}, [=](Layer& layer, const QJsonValue& json) {
        const auto value = read(json, layer);
        if (layer.payload) change(layer, value);
    });
}

Setting<Layer> signedSetting() {
    return OfLayer::derived(
        ofValues({.name = "signed",
                  .type = SettingType::Switch,
                  .help = "true gives it a symmetric range, a warm and a cool tail, and a threshold on both sides",
                  .otherwise = "told from the data"}),
        [](const Layer& layer) { return layer.appearance.isSigned; },
        [](Layer& layer, const QJsonValue& value) {
            if (boolFromJson(value) != layer.appearance.isSigned && layer.payload && layer.kind().hasColourMap)
                layer = layer.appearance.isSigned ? withoutSign(layer) : withSign(layer);
        });
}

Setting<Layer> colourMapSetting() {
    QStringList names;
    for (const ColourMap& map : colourMaps()) names.append(QString::fromUtf8(map.name));
    Setting<Layer> setting = OfLayer::derived(
        {.name = "colour-map",
         .type = SettingType::Choice,
         .choices = names,
         .help = "%1",
         .forKind = &valuesKind,
         .impliesKind = true},
        [names](const Layer& layer) { return names[layer.appearance.colourMap]; },
        [names](Layer& layer, const QJsonValue& value) {
            layer = withColourMap(layer, choiceFrom(value.toString(), names));
        });
    setting.edit = [set = setting.set](const Project&, Layer& layer, const QJsonValue& value, bool) {
        if (layer.holdsGeometry() && layer.geometry()->values.empty()) return;
        set(layer, value);
        if (layer.holdsGeometry()) layer.appearance.colouring = GeometryColouring::Values;
    };
    return setting;
}

Setting<Layer> tintSetting() {
    Setting<Layer> setting = OfLayer::derived(
        {.name = "colour",
         .type = SettingType::Colour,
         .help = "one colour instead of a map, as for a channel",
         .forKind = &valuesKind},
        [](const Layer& layer) {
            return layer.appearance.colourMap == 0 || layer.holdsGeometry() ? jsonOfVector(layer.appearance.tint)
                                                                            : QJsonValue();
        },
        [](Layer& layer, const QJsonValue& value) {
            if (value.isNull()) return;
            // Geometry keeps its map, for when it shows its values again.
            if (layer.holdsGeometry())
                layer.appearance.tint = colourFromJson(value);
            else
                layer = withTint(layer, colourFromJson(value));
        });
    // A scene file gives each label's colour in its row instead.
    setting.edit = [set = setting.set](const Project&, Layer& layer, const QJsonValue& value, bool) {
        set(layer, value);
        layer.appearance.colouring = GeometryColouring::Plain;
        if (layer.labels())
            changeLabels(layer, [&](Label& label) { label.colour = roundedColour(layer.appearance.tint); });
    };
    return setting;
}

Setting<Layer> rangeSetting(std::optional<ValueRange> Appearance::*range, const Declaration& as) {
    return OfLayer::derived(
        ofValues(as), [=](const Layer& layer) { return jsonOf(layer.appearance.*range); },
        [=](Layer& layer, const QJsonValue& value) {
            layer.appearance.*range = rangeFromJson(value, fieldOrNone(layer));
        });
}

Settings<Layer> rangeSettings() {
    Setting<Layer> range = rangeSetting(
        &Appearance::greyRange,
        {.name = "range",
         .type = SettingType::LevelRange,
         .help = "LO is black and HI white, or the colour map's ends; a channel's transfer function follows",
         .otherwise = "chosen from the data"});
    range.edit = [](const Project&, Layer& layer, const QJsonValue& value, bool) {
        const std::optional<ValueRange> given = rangeFromJson(value, layer.field().get());
        given ? setRange(layer, *given) : setAutomaticRange(layer);
    };
    const auto percentilesOf = [](const QJsonValue& value, const Layer&) {
        const std::vector<double> ends = numbersFromJson(value, 2, {0, 100});
        if (ends[0] >= ends[1]) throw UsageError("expected LO to be below HI");
        return ValueRange{ends[0], ends[1]};
    };
    QStringList windows;
    for (const CtWindow& window : ctWindows()) windows.append(QString::fromUtf8(window.name));
    return {range,
            shorthand({.name = "percentiles",
                       .valueName = "LO,HI",
                       .help = "the range, as percentiles of its values, such as 1,99.9",
                       .excludes = "range"},
                      percentilesOf,
                      [](Layer& layer, const ValueRange& ends) { setPercentiles(layer, ends.low, ends.high); }),
            shorthand(
                {.name = "ct-window",
                 .type = SettingType::Choice,
                 .choices = windows,
                 .help = "the range, as a radiologist's window: %1",
                 .excludes = "range"},
                [windows](const QJsonValue& value, const Layer&) {
                    return ctWindows()[choiceFrom(value.toString(), windows)];
                },
                setCtWindow)};
}

Settings<Layer> transferSettings() {
    Setting<Layer> points =
        OfLayer::member(PART(appearance.transfer),
                        ofValues({.name = "points",
                                  .valueName = "POINTS",
                                  .help = "the transfer function, as VALUE,R,G,B,OPACITY with ; between points"}),
                        qOverload<const TransferFunction&>(jsonOf), transferFromJson);
    points.edit = [set = points.set](const Project&, Layer& layer, const QJsonValue& value, bool) {
        if (layer.kind().holdsAmounts && !hasCurve(layer)) layer = withTransfer(layer, transferFromJson(value));
        set(layer, value);
    };
    return {points,
            OfLayer::member(PART(appearance.gradientOpacity),
                            ofValues({.name = "gradient",
                                      .valueName = "POINTS",
                                      .help = "opacity by the gradient, as MAGNITUDE,FACTOR with ; between points"}),
                            qOverload<const GradientOpacity&>(jsonOf), gradientFromJson),
            OfLayer::member(PART(appearance.density),
                            {.name = "density",
                             .bounds = {leastDensity, mostDensity},
                             .unit = Unit::Factor,
                             .help = "composite, cinematic: make the layer this many times as dense",
                             .forKind = &valuesKind,
                             .row = {.title = "Density", .slider = {{0.002, 10}}, .isLogarithmic = true}})};
}

/// Layers are numbered as they are in a scene file, and as they are opened: by their ids.
Setting<Layer> colouringSetting() {
    Setting<Layer> setting = OfLayer::derived(
        {.name = "colour-by",
         .type = SettingType::Integer,
         .valueName = "LAYER",
         .bounds = {0, maxLayers},
         .help = "in 3D, take the colours of that layer where it passes its threshold, or with 0 of none",
         .forKind = &valuesKind},
        [](const Layer& layer) {
            return layer.appearance.colouredBy ? static_cast<int>(*layer.appearance.colouredBy) + 1 : 0;
        },
        [](Layer& layer, const QJsonValue& value) {
            const int number = wholeNumberFromJson(value, {0, maxLayers});
            layer.appearance.colouredBy = number > 0 ? std::optional(LayerId{number - 1}) : std::nullopt;
        });
    setting.edit = [set = setting.set](const Project& before, Layer& layer, const QJsonValue& value, bool isForAll) {
        set(layer, value);
        std::optional<LayerId>& id = layer.appearance.colouredBy;
        if (isForAll && id == layer.id) id.reset();
        const Layer* const other = id ? findLayer(before, *id) : nullptr;
        if (id && (other == nullptr || id == layer.id || !canColour(*other, layer)))
            throw UsageError("expected the number of another layer of values");
    };
    return setting;
}

Setting<Layer> labelStyleSetting() {
    Setting<Layer> setting = OfLayer::member(PART(appearance.isOutlined),
                                             {.name = "label-style",
                                              .choices = {"filled", "outlined"},
                                              .help = "on slices: %1",
                                              .forKind = &labelsKind,
                                              .row = {.title = "On slices", .choiceTitles = {"Filled", "Outlined"}}});
    setting.set = [set = setting.set](Layer& layer, const QJsonValue& value) {
        set(layer, value);
        setOutlined(layer, layer.appearance.isOutlined);
    };
    return setting;
}

Settings<Layer> blendingSettings() {
    return {
        OfLayer::member(PART(appearance.opacity), {.name = "opacity",
                                                   .bounds = {leastDensity, mostDensity},
                                                   .unit = Unit::Factor,
                                                   .help = "of an overlay or a channel in every view, and of a plain "
                                                           "scan or geometry in 3D; over 1 makes a medium denser",
                                                   .forKind = &valuesKind}),
        OfLayer::member(PART(appearance.blend),
                        {.name = "blend",
                         .choices = {"add", "over"},
                         .help = "on slices and in projections, add its light or cover what is beneath: %1",
                         .otherwise = "over for a map on anatomy",
                         .forKind = &valuesKind,
                         .row = {.title = "Blending", .choiceTitles = {"Add its light", "Cover what is beneath"}}}),
        OfLayer::member(PART(appearance.hidesBelowThreshold),
                        {.name = "hide-below",
                         .help = "whether slices and projections leave out what is below the threshold",
                         .otherwise = "true for an overlay",
                         .forKind = &valuesKind,
                         .row = {.title = "Threshold slices too"}}),
        OfLayer::member(PART(appearance.isNearest),
                        {.name = "pixels",
                         .choices = {"linear", "nearest"},
                         .help = "how slices fill in between voxels: %1",
                         .forKind = &valuesKind,
                         .row = {.title = "Pixels", .choiceTitles = {"Linear", "Nearest"}}}),
        labelStyleSetting(),
        OfLayer::member(PART(appearance.showsThrough),
                        {.name = "show-through",
                         .help = "composite, iso: whether it shows faintly where others hide it",
                         .otherwise = "true for a mask or a map in a solid scan",
                         .row = {.title = "Show through other layers"}}),
        colouringSetting(),
        OfLayer::member(PART(appearance.hasBlocks), {.name = "label-surface",
                                                     .choices = {"smooth", "blocks"},
                                                     .help = "in 3D: %1",
                                                     .forKind = &labelsKind,
                                                     .row = {.title = "In 3D", .choiceTitles = {"Smooth", "Blocks"}}})};
}

} // namespace

Settings<Layer> appearanceSettings() {
    const auto levelOf = [](const QJsonValue& value, const Layer& layer) {
        return levelFromJson(value, fieldOrNone(layer));
    };
    // What gives a whole appearance comes before what refines it.
    return joined<Layer>(
        {{presetSetting(), signedSetting()},
         rangeSettings(),
         {shorthand(
              {.name = "tf",
               .type = SettingType::TextFile,
               .help = "a transfer function file: ours, Slicer's .vp[.json] or ParaView's JSON"},
              [](const QJsonValue& path, const Layer&) { return stringFromJson(path); },
              [](Layer& layer, const QString& path) { layer = withTransferFile(layer, path); }),
          onlyLabelsSetting(), colourMapSetting(), tintSetting(),
          shorthand({.name = "threshold",
                     .type = SettingType::Level,
                     .help =
                         "the isosurface's value, where the transfer function begins, and below which an overlay or a "
                         "channel is hidden; of a signed layer, hide from -VALUE to VALUE"},
                    levelOf, setThreshold),
          OfLayer::member(PART(appearance.gamma),
                          ofValues({.name = "gamma",
                                    .bounds = {0.05, 20},
                                    .help = "greys are raised to this power, so below 1 brightens",
                                    .row = {.title = "Gamma", .slider = {{0.2, 5}}, .isLogarithmic = true}}))},
         transferSettings(),
         {OfLayer::derived(
              ofValues({.name = "iso-value",
                        .type = SettingType::Level,
                        .help = "the threshold, without moving the transfer function"}),
              [](const Layer& layer) { return layer.appearance.isoValue; },
              [=](Layer& layer, const QJsonValue& value) { layer.appearance.isoValue = levelOf(value, layer); }),
          rangeSetting(&Appearance::window, {.name = "slice-range",
                                             .type = SettingType::LevelRange,
                                             .help = "another range for slices, cut faces and stored colours"}),
          labelRowsSetting(), objectColouringSetting()},
         blendingSettings()});
}

} // namespace voxray
