#include "app/project/alignment/transform_file.hpp"
#include "app/project/cleaning/cleaning.hpp"
#include "app/project/layers/geometry.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/settings/cleanup_json.hpp"
#include "app/project/settings/declare.hpp"
#include "app/project/settings/geometry_settings.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/sources/source.hpp"

namespace voxray {
namespace {

using OfLayer = Declare<Layer>;

QStringList ofEachKind(QString LayerKind::*part) {
    QStringList words;
    for (const LayerKind* kind : layerKinds()) words.append(kind->*part);
    return words;
}

Setting<Layer> kindSetting() {
    return OfLayer::derived(
        {.name = "kind",
         .type = SettingType::Choice,
         .choices = ofEachKind(&LayerKind::name),
         .help = "how to take the voxels: %1",
         .otherwise = "told from the data",
         .decides = Chosen::Kind,
         .definesVoxels = true,
         .forKind = &valuesKind,
         .row = {.section = Section::Volume,
                 .title = "Take as",
                 .choiceTitles = ofEachKind(&LayerKind::title),
                 .isShown = [](const Project&, const Layer& layer) { return !layer.holdsGeometry(); }}},
        [](const Layer& layer) { return layer.payload ? QJsonValue(layer.kind().name) : QJsonValue(); },
        [](Layer& layer, const QJsonValue& value) {
            const LayerKind& kind = layerKindFromJson(value);
            if (layer.source) layer = reinterpreted(layer, kind, layer.channel);
        });
}

Setting<Layer> channelSetting() {
    const Bounds fromOne{1, 1e9};
    const auto hasChoice = [](const Project&, const Layer& layer) {
        return layer.source->volume.info.channels > 1 && layer.kind().showsOneChannel;
    };
    Setting<Layer> setting = OfLayer::derived(
        {.name = "channel",
         .type = SettingType::Integer,
         .bounds = fromOne,
         .help = "which of its volume's channels to show, from 1",
         .otherwise = "each",
         .definesVoxels = true,
         .forKind = &valuesKind,
         .row = {.section = Section::Volume, .title = "Channel", .isShown = hasChoice}},
        [](const Layer& layer) { return layer.channel + 1; },
        [fromOne](Layer& layer, const QJsonValue& value) {
            const int channel = wholeNumberFromJson(value, fromOne) - 1;
            if (layer.source) layer = reinterpreted(layer, layer.kind(), channel);
        });
    // Where a volume has a layer for that channel already, its others would show the same again.
    setting.edit = [set = setting.set](const Project& before, Layer& layer, const QJsonValue& value, bool isForAll) {
        const int own = layer.channel;
        set(layer, value);
        const auto showsIt = [&](const Layer& other) {
            return other.source == layer.source && other.channel == layer.channel;
        };
        if (isForAll && layer.channel != own && std::ranges::any_of(before.layers, showsIt)) layer.isVisible = false;
    };
    return setting;
}

QString jsonOfMirror(glm::bvec3 mirror) {
    const QString axes = QString(mirror.x ? "x" : "") + (mirror.y ? "y" : "") + (mirror.z ? "z" : "");
    return axes.isEmpty() ? "none" : axes;
}

glm::bvec3 mirrorFromJson(const QJsonValue& value) {
    const int bits = choiceFrom(value.toString(), {"none", "x", "y", "xy", "z", "xz", "yz", "xyz"});
    return {bits & 1, bits & 2, bits & 4};
}

Settings<Layer> placementSettings() {
    return {OfLayer::member(PART(placement.shift), {.name = "move",
                                                    .bounds = coordinates,
                                                    .unit = Unit::World,
                                                    .help = "shift the layer",
                                                    .definesVoxels = true,
                                                    .row = {Section::Placement, "Move"}}),
            OfLayer::member(PART(placement.turnDegrees),
                            {.name = "turn",
                             .unit = Unit::Degrees,
                             .help = "turn it about its centre, in degrees about x, then y, then z",
                             .definesVoxels = true,
                             .row = {Section::Placement, "Turn"}}),
            OfLayer::member(PART(placement.stretch), {.name = "stretch",
                                                      .bounds = {1e-6, 1e6},
                                                      .unit = Unit::Factor,
                                                      .help = "stretch it along x, y and z before that",
                                                      .definesVoxels = true,
                                                      .row = {Section::Placement, "Stretch"}}),
            OfLayer::member(PART(placement.shear), {.name = "shear",
                                                    .valueName = "XY,XZ,YZ",
                                                    .bounds = {-1e9, 1e9},
                                                    .help = "and then shear it, in LPS: x by y, x by z, and y by z",
                                                    .definesVoxels = true,
                                                    .row = {Section::Placement, "Shear"}}),
            OfLayer::member(PART(placement.mirror),
                            {.name = "mirror",
                             .valueName = "AXES",
                             .help = "mirror it along some of x, y and z, such as x or yz",
                             .definesVoxels = true},
                            jsonOfMirror, mirrorFromJson),
            OfLayer::member(PART(placement.scale), {.name = "scale",
                                                    .bounds = {1e-15, 1e15},
                                                    .unit = Unit::Factor,
                                                    .help = "from its unit to the first layer's",
                                                    .otherwise = "what the units say",
                                                    .definesVoxels = true}),
            OfLayer::derived({.name = "tfm",
                              .type = SettingType::TextFile,
                              .help = "place it as an ITK transform places the moving image, instead of by those"},
                             {}, [](Layer& layer, const QJsonValue& path) {
                                 if (const QString file = stringFromJson(path); layer.payload)
                                     setMovement(layer, readFixedFromMoving(file));
                             })};
}

Setting<Layer> zoneSetting() {
    const auto radiusOf = [](const QJsonValue& value) { return Codec<double>::read(value, {.bounds = lengthBounds}); };
    Setting<Layer> setting =
        OfLayer::derived({.name = "zone",
                          .type = SettingType::Number,
                          .valueName = "RADIUS",
                          .help = "keep only what lies this near to the atomic models and the points",
                          .forKind = &valuesKind},
                         {}, [=](Layer&, const QJsonValue& value) { radiusOf(value); });
    setting.edit = [=](const Project& before, Layer& layer, const QJsonValue& value, bool) {
        limitToZone(before, layer, radiusOf(value));
    };
    return setting;
}

/// Components are made of what the appearance shows, so this comes after all else.
Setting<Layer> componentFilterSetting() {
    const auto leastVoxelsOf = [](const QJsonValue& value) {
        if (value.toString().compare("largest", Qt::CaseInsensitive) == 0) return 0.0;
        if (value.toDouble() < 1) throw UsageError("expected largest, or a number of voxels from 1 up");
        return numberFromJson(value, {1, 1e12});
    };
    Setting<Layer> setting = OfLayer::derived(
        {.name = "keep-pieces",
         .valueName = "WHICH",
         .help = "of what shows, keep the largest connected component, or those of at least N voxels: largest or N",
         .forKind = &valuesKind},
        {}, [=](Layer&, const QJsonValue& value) { leastVoxelsOf(value); });
    setting.edit = [=](const Project& before, Layer& layer, const QJsonValue& value, bool) {
        addCleanup(layer, componentFilterFor(layer, before.rendering.mode, leastVoxelsOf(value)));
    };
    return setting;
}

} // namespace

const LayerKind& layerKindFromJson(const QJsonValue& value) {
    if (value == geometryKind.name) return geometryKind;
    return *layerKinds()[choiceFrom(value.toString(), ofEachKind(&LayerKind::name))];
}

const Settings<Layer>& layerSettings() {
    static const Settings<Layer> all = joined<Layer>(
        {{kindSetting(), channelSetting()},
         {OfLayer::member(PART(name),
                          {.name = "name",
                           .type = SettingType::Text,
                           .help = "what the window, tables and captions call it",
                           .forKind = &valuesKind},
                          QString::fromStdString,
                          [](const QJsonValue& value) { return stringFromJson(value).left(200).toStdString(); }),
          OfLayer::member(PART(isVisible), {.name = "visible", .help = "true or false"}),
          OfLayer::member(PART(isCut), {.name = "cut",
                                        .help = "whether the crop box and the clip planes cut it",
                                        .row = {Section::Cuts, "Cut this layer"}}),
          OfLayer::member(PART(shownIn), {.name = "show-in",
                                          .choices = {"both", "2d", "3d"},
                                          .help = "which views show it: %1",
                                          .row = {.section = Section::Appearance,
                                                  .title = "Show in",
                                                  .choiceTitles = {"Slices and 3D", "Slices only", "3D only"}}})},
         appearanceSettings(),
         geometryLayerSettings(),
         {OfLayer::member(
             PART(cleanups),
             {.name = "hide",
              .valueName = "STEPS",
              .help = "what lassos, zones and component filters hide, as scene files have it; none shows all again",
              .definesVoxels = true},
             jsonOfCleanups, cleanupsFromJson)},
         placementSettings(),
         {zoneSetting(), componentFilterSetting()}});
    return all;
}

} // namespace voxray
