#include "app/formats/annotations.hpp"
#include "app/options/setting.hpp"
#include "app/scene/cleanup_json.hpp"
#include "app/scene/declare.hpp"
#include "app/scene/source.hpp"
#include "render/defaults/presets.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

QStringList kindNames() {
    return {"values", "labels", "rgb"};
}

QJsonValue jsonOfLabels(const Layer& layer) {
    QJsonArray rows;
    if (!layer.labels) return rows;
    for (const Label& label : *layer.labels) {
        // Many readers of JSON would round a longer number.
        const double number = label.value.nearestDouble();
        const QJsonValue id =
            std::abs(number) < 0x1p53 ? QJsonValue(number) : QString::fromStdString(label.value.text());
        rows.append(
            QJsonArray{id, '#' + hexOfColour(label.colour), label.isVisible, QString::fromStdString(label.name)});
    }
    return rows;
}

/// The labels that a row is for. A number that has been rounded to a double stands for all ids that round to it.
std::span<Label> labelsOfRow(const QJsonValue& id, std::span<Label> labels) {
    const auto within = [&](auto key, auto keyOf) {
        return std::span(std::ranges::lower_bound(labels, key, {}, keyOf),
                         std::ranges::upper_bound(labels, key, {}, keyOf));
    };
    if (id.isString()) return within(labelIdFrom(id.toString()), &Label::value);
    return within(numberFromJson(id), [](const Label& label) { return label.value.nearestDouble(); });
}

/// Rows for values that the volume lacks are passed over: it may have been edited since.
void setLabels(Layer& layer, const QJsonValue& value) {
    std::vector<Label> labels = layer.labels ? *layer.labels : std::vector<Label>();
    for (const QJsonValue row : rowsFromJson(value, 1 << 17)) {
        const std::span<Label> targets = labelsOfRow(row[0], labels);
        Label unused;
        for (Label& target : targets.empty() ? std::span(&unused, 1) : targets) {
            target.colour = glm::round(glm::dvec3(colourFromJson(row[1])) * 255.0) / 255.0;
            if (!row[2].isUndefined()) target.isVisible = boolFromJson(row[2]);
            if (!row[3].isUndefined()) target.name = stringFromJson(row[3]).toStdString();
        }
    }
    if (layer.labels) layer.labels = std::make_shared<const std::vector<Label>>(std::move(labels));
}

QString jsonOfMirror(glm::bvec3 mirror) {
    const QString axes = QString(mirror.x ? "x" : "") + (mirror.y ? "y" : "") + (mirror.z ? "z" : "");
    return axes.isEmpty() ? "none" : axes;
}

glm::bvec3 mirrorFromJson(const QJsonValue& value) {
    const int bits = choiceFrom(value.toString(), {"none", "x", "y", "xy", "z", "xz", "yz", "xyz"});
    return {bits & 1, bits & 2, bits & 4};
}

QStringList colourMapNames() {
    QStringList names;
    for (const ColourMap& map : colourMaps()) names.append(QString::fromUtf8(map.name));
    return names;
}

Property<Layer> rangeProperty(const QString& name, const QString& help, std::optional<ValueRange> Layer::*member) {
    return {name, "LO,HI", help, [=](const Layer& layer) { return jsonOf(layer.*member); },
            [=](Layer& layer, const QJsonValue& value) { layer.*member = rangeFromJson(value, layer.field.get()); }};
}

} // namespace

LabelId labelIdFrom(const QString& text) {
    if (const std::optional<LabelId> id = LabelId::parse(text.trimmed().toStdString())) return *id;
    throw UsageError("expected a label's number");
}

QJsonValue labelRowsFromFlag(const QString& text) {
    if (!text.contains(',')) return jsonFromFlag(text);
    QJsonArray rows;
    for (const QString& line : text.split(';')) {
        QJsonArray row;
        for (const QString& part : line.split(',').mid(0, 3)) row.append(part.trimmed());
        if (line.count(',') >= 3) row.append(line.section(',', 3).trimmed());
        rows.append(row);
    }
    return rows;
}

LayerKind layerKindFromJson(const QJsonValue& value) {
    return static_cast<LayerKind>(choiceFrom(value.toString(), kindNames()));
}

const std::vector<Property<Layer>>& layerProperties() {
    using As = Declare<Layer>;
    static const std::vector<Property<Layer>> all = {
        {"kind", "NAME", "how to take the voxels: " + kindNames().join(", "),
         [](const Layer& layer) { return kindNames()[static_cast<int>(layer.kind)]; },
         [](Layer& layer, const QJsonValue& value) {
             const LayerKind kind = layerKindFromJson(value);
             if (layer.source) layer = reinterpreted(layer, kind, layer.channel);
         }},
        {"channel", "N", "which of its volume's channels to show, from 1",
         [](const Layer& layer) { return layer.channel + 1; },
         [](Layer& layer, const QJsonValue& value) {
             const int channel = wholeNumberFromJson(value, {1, 1e9}) - 1;
             if (layer.source) layer = reinterpreted(layer, layer.kind, channel);
         }},
        As::any("name", "TEXT", "for --layer-names", PART(name), QString::fromStdString,
                [](const QJsonValue& value) { return stringFromJson(value).left(200).toStdString(); }),
        As::any("visible", "BOOL", "true or false", PART(isVisible), std::identity(), boolFromJson),
        As::any("cut", "BOOL", "whether the crop box and the clip planes cut it", PART(isCut), std::identity(),
                boolFromJson),
        {"colour-map", "NAME", colourMapNames().join(", "),
         [](const Layer& layer) { return colourMapNames()[layer.colourMap]; },
         [](Layer& layer, const QJsonValue& value) {
             layer = withColourMap(layer, choiceFrom(value.toString(), colourMapNames()));
         }},
        {"colour", "COLOUR", "one colour instead of a map, as for a channel",
         [](const Layer& layer) { return layer.colourMap == 0 ? jsonOfVector(layer.tint) : QJsonValue(); },
         [](Layer& layer, const QJsonValue& value) {
             if (!value.isNull()) layer = withTint(layer, colourFromJson(value));
         }},
        As::any("points", "POINTS", "the transfer function, as VALUE,R,G,B,OPACITY with ; between points",
                PART(transfer), qOverload<const TransferFunction&>(jsonOf), transferFromJson),
        As::any("gradient", "POINTS", "opacity by the gradient, as MAGNITUDE,FACTOR with ; between points",
                PART(gradientOpacity), qOverload<const GradientOpacity&>(jsonOf), gradientFromJson),
        As::number("opacity", "FACTOR", {leastDensity, mostDensity}, "make all matter this many times as dense",
                   PART(density)),
        {"iso-value", "VALUE", "iso: the surface's value", [](const Layer& layer) { return layer.isoValue; },
         [](Layer& layer, const QJsonValue& value) { layer.isoValue = levelFromJson(value, layer.field.get()); }},
        rangeProperty("range", "mip, minip, average: LO is black and HI white; default: chosen from the data",
                      &Layer::greyRange),
        rangeProperty("slice-range", "the same for slices, cut faces and stored colours", &Layer::window),
        {"labels", "ROWS", "VALUE,COLOUR,VISIBLE,NAME with ; between labels; the last two may be left out",
         jsonOfLabels, setLabels},
        As::any("hide", "STEPS", "what lassos and sieves hide, as scene files have it; none shows all again",
                PART(cleanups), jsonOfCleanups, cleanupsFromJson),
        As::vector("move", coordinates, "shift the layer", PART(placement.shift)),
        As::vector("turn", {}, "turn it about its centre, in degrees about x, then y, then z",
                   PART(placement.turnDegrees)),
        As::any("mirror", "AXES", "mirror it along some of x, y and z, such as x or yz", PART(placement.mirror),
                jsonOfMirror, mirrorFromJson),
        As::number("scale", "FACTOR", {1e-15, 1e15}, "from its unit to the first layer's", PART(placement.scale))};
    return all;
}

} // namespace voxray
