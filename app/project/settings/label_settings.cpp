#include "app/project/settings/label_settings.hpp"

#include "app/formats/annotations.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/settings/declare.hpp"

#include <set>

namespace voxray {
namespace {

LabelId labelIdFrom(const QString& text) {
    if (const std::optional<LabelId> id = LabelId::parse(text.trimmed().toStdString())) return *id;
    throw UsageError("expected a label's number");
}

QJsonArray rowOfLabel(const Label& label) {
    // Many readers of JSON would round a longer number.
    const double number = label.value.nearestDouble();
    const QJsonValue id = std::abs(number) < 0x1p53 ? QJsonValue(number) : QString::fromStdString(label.value.text());
    return {id, '#' + hexOfColour(label.colour), label.isVisible, QString::fromStdString(label.name)};
}

QJsonValue rowsOfLabels(const Layer& layer) {
    QJsonArray rows;
    if (const SharedLabels labels = layer.labels())
        for (const Label& label : *labels) rows.append(rowOfLabel(label));
    return rows;
}

/// The layers have one payload's values.
QJsonValue rowsThatDiffer(const Layer& from, const Layer& to) {
    const SharedLabels before = from.labels(), after = to.labels();
    QJsonArray rows;
    for (std::size_t index = 0; before != after && index < after->size(); ++index)
        if ((*before)[index] != (*after)[index]) rows.append(rowOfLabel((*after)[index]));
    return rows.isEmpty() ? QJsonValue(QJsonValue::Undefined) : rows;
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
void setRowsOfLabels(Layer& layer, const QJsonValue& value) {
    std::vector<Label> labels = layer.labels() ? *layer.labels() : std::vector<Label>();
    for (const QJsonValue row : rowsFromJson(value, 1 << 17)) {
        const std::span<Label> targets = labelsOfRow(row[0], labels);
        Label unused;
        for (Label& target : targets.empty() ? std::span(&unused, 1) : targets) {
            target.colour = roundedColour(colourFromJson(row[1]));
            if (!row[2].isUndefined()) target.isVisible = boolFromJson(row[2]);
            if (!row[3].isUndefined()) target.name = stringFromJson(row[3]).toStdString();
        }
    }
    if (layer.labels()) setLabels(layer, std::move(labels));
}

/// Unlike other lists, these keep long ids exact, and names whole, whatever numbers and commas they hold.
QJsonValue labelRowsFromText(const QString& text) {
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

std::set<LabelId> labelIdsFrom(const QJsonValue& value) {
    std::set<LabelId> ids;
    for (const QString& part : stringFromJson(value).split(',')) ids.insert(labelIdFrom(part));
    return ids;
}

} // namespace

Setting<Layer> labelRowsSetting() {
    Setting<Layer> setting = Declare<Layer>::derived(
        {.name = "labels",
         .valueName = "ROWS",
         .help = "VALUE,COLOUR,VISIBLE,NAME with ; between labels; the last two may be left out",
         .forKind = &labelsKind,
         .impliesKind = true},
        rowsOfLabels, setRowsOfLabels);
    setting.parse = labelRowsFromText;
    setting.difference = rowsThatDiffer;
    return setting;
}

Setting<Layer> onlyLabelsSetting() {
    return Declare<Layer>::derived({.name = "only-labels",
                                    .type = SettingType::Text,
                                    .valueName = "VALUES",
                                    .help = "show these labels, and hide the others",
                                    .forKind = &labelsKind,
                                    .impliesKind = true},
                                   {}, [](Layer& layer, const QJsonValue& value) {
                                       const std::set<LabelId> ids = labelIdsFrom(value);
                                       if (!layer.payload) return;
                                       if (!layer.labels())
                                           throw UsageError("expected a label map", Remedy::TakeAsLabels);
                                       changeLabels(layer,
                                                    [&](Label& label) { label.isVisible = ids.contains(label.value); });
                                   });
}

} // namespace voxray
