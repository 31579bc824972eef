#include "app/project/settings/label_settings.hpp"

#include "app/formats/annotations.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/objects/region_table.hpp"
#include "app/project/settings/declare.hpp"
#include "compute/volume/label_map.hpp"

#include <QRegularExpression>

#include <set>

namespace voxray {
namespace {

LabelId labelIdFrom(const QString& text) {
    if (const std::optional<LabelId> id = LabelId::parse(text.trimmed().toStdString())) return *id;
    throw UsageError("expected a label's number");
}

bool hasAutomaticColour(const Label& label) {
    return label.colour == defaultColourOf(label.value);
}

bool looksLike(const Label& one, const Label& other) {
    return one.isVisible == other.isVisible && one.name.empty() && other.name.empty() &&
           (hasAutomaticColour(one) ? hasAutomaticColour(other) : one.colour == other.colour);
}

/// For labels that look like the first.
QJsonArray rowOfLabels(const Label& first, const Label& last) {
    const QString text = QString::fromStdString(first.value.text()), name = QString::fromStdString(first.name);
    const QString colour = '#' + hexOfColour(first.colour);
    if (first.value != last.value)
        return {text + ".." + QString::fromStdString(last.value.text()), hasAutomaticColour(first) ? "auto" : colour,
                first.isVisible, name};
    // Many readers of JSON would round a longer number.
    const double number = first.value.nearestDouble();
    return {std::abs(number) < 0x1p53 ? QJsonValue(number) : text, colour, first.isVisible, name};
}

/// Of those that differ from `before`, or of all. Among very many, a run that looks alike is one row.
QJsonArray rowsOfLabels(const std::vector<Label>& labels, const std::vector<Label>* before) {
    const std::size_t mostInOwnRows = 4096;
    const auto isListed = [&](std::size_t index) {
        return before == nullptr || index >= before->size() || (*before)[index] != labels[index];
    };
    QJsonArray rows;
    for (std::size_t first = 0, end = 1; first < labels.size(); first = end++) {
        if (!isListed(first)) continue;
        while (labels.size() > mostInOwnRows && end < labels.size() && isListed(end) &&
               looksLike(labels[first], labels[end]))
            ++end;
        rows.append(rowOfLabels(labels[first], labels[end - 1]));
    }
    return rows;
}

QJsonValue allLabelRowsOf(const Layer& layer) {
    return layer.labels() ? rowsOfLabels(*layer.labels(), nullptr) : QJsonArray();
}

/// The layers have one payload's values.
QJsonValue rowsThatDiffer(const Layer& from, const Layer& to) {
    const SharedLabels before = from.labels(), after = to.labels();
    const QJsonArray rows = before != after ? rowsOfLabels(*after, before.get()) : QJsonArray();
    return rows.isEmpty() ? QJsonValue(QJsonValue::Undefined) : rows;
}

/// The labels that a row is for. A number that has been rounded to a double stands for all ids that round to it.
std::span<Label> labelsOfRow(const QJsonValue& id, std::span<Label> labels) {
    const auto within = [&](auto first, auto last, auto keyOf) {
        if (last < first) throw UsageError("expected a range of labels to begin with the lower");
        return std::span(std::ranges::lower_bound(labels, first, {}, keyOf),
                         std::ranges::upper_bound(labels, last, {}, keyOf));
    };
    if (const QString text = id.toString(); id.isString())
        return within(labelIdFrom(text.section("..", 0, 0)), labelIdFrom(text.section("..", -1)), &Label::value);
    const double number = numberFromJson(id);
    return within(number, number, [](const Label& label) { return label.value.nearestDouble(); });
}

/// Rows for values that the volume lacks are passed over: it may have been edited since.
void setRowsOfLabels(Layer& layer, const QJsonValue& value) {
    std::vector<Label> labels = layer.labels() ? *layer.labels() : std::vector<Label>();
    std::size_t labelsSet = 0;
    for (const QJsonValue row : rowsFromJson(value, maxLabels + 1)) {
        const std::span<Label> targets = labelsOfRow(row[0], labels);
        labelsSet += targets.size();
        if (labelsSet > 4 * maxLabels) throw UsageError("expected fewer ranges that overlap");
        const bool isAutomatic = row[1] == "auto", hasSwitch = !row[2].isUndefined(), hasName = !row[3].isUndefined();
        const glm::dvec3 colour = isAutomatic ? glm::dvec3(0) : roundedColour(colourFromJson(row[1]));
        const bool isVisible = hasSwitch && boolFromJson(row[2]);
        const std::string name = hasName ? stringFromJson(row[3]).toStdString() : "";
        if (!name.empty() && row[0].toString().contains("..")) throw UsageError("expected no name for a range");
        for (Label& target : targets) {
            target.colour = isAutomatic ? defaultColourOf(target.value) : colour;
            if (hasSwitch) target.isVisible = isVisible;
            if (hasName) target.name = name;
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
    Setting<Layer> setting =
        Declare<Layer>::derived({.name = "labels",
                                 .valueName = "ROWS",
                                 .help = "VALUE,COLOUR,VISIBLE,NAME with ; between labels; the last two may be left "
                                         "out. VALUE may be FIRST..LAST, and COLOUR auto",
                                 .forKind = &labelsKind,
                                 .impliesKind = true},
                                allLabelRowsOf, setRowsOfLabels);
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

Setting<Layer> objectColouringSetting() {
    const auto columnOf = [](const Layer& layer) {
        const SharedColouring colouring = objectColouringOf(layer);
        return colouring ? colouring->column : "none";
    };
    const auto setColumn = [=](Layer& layer, const QJsonValue& value) {
        static const QRegularExpression ofLaterLayer("_[0-9]{1,2}$");
        const QString column = stringFromJson(value).toLower().replace(' ', '_');
        if (column == columnOf(layer)) return;
        if (const QStringList keys = keysOfObjectNumbers(true);
            column != "none" && !keys.contains(QString(column).remove(ofLaterLayer)))
            throw UsageError("expected none, or one of " + keys.join(", "));
        if (!layer.payload) return;
        if (!layer.labels()) throw UsageError("expected a label map", Remedy::TakeAsLabels);
        setObjectColouring(layer, column == "none" ? nullptr : colouringBy(column));
    };
    return Declare<Layer>::derived({.name = "colour-objects",
                                    .valueName = "COLUMN",
                                    .help = "colour each label by a column of the object table, such as volume, "
                                            "sphericity, mean or mean_2, or by none",
                                    .forKind = &labelsKind,
                                    .impliesKind = true},
                                   columnOf, setColumn);
}

} // namespace voxray
