#include "app/formats/readers/zarr/zarr_labels.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/readers/zarr/zarr_extension.hpp"
#include "app/formats/text.hpp"

#include <QJsonArray>

#include <glm/common.hpp>

namespace voxray {
namespace {

std::optional<LabelId> labelValueIn(const QJsonValue& entry) {
    const QJsonValue value = entry["label-value"];
    if (!value.isDouble()) return LabelId::parse(value.toString().toStdString());
    return value.toInteger() != 0 ? LabelId(value.toInteger()) : LabelId(value.toDouble());
}

/// The specification leaves the key open.
std::string labelNameIn(const QJsonObject& entry) {
    static const QStringList keys = {"name", "labelname", "label", "classname", "class", "description"};
    QString name;
    qsizetype best = keys.size();
    for (auto member = entry.begin(); member != entry.end(); ++member) {
        const qsizetype rank = keys.indexOf(keyword(member.key()));
        if (rank < 0 || rank >= best || member->toString().isEmpty()) continue;
        best = rank;
        name = member->toString();
    }
    return name.toStdString();
}

std::optional<glm::dvec3> labelColourIn(const QJsonValue& entry) {
    const QJsonValue rgba = entry["rgba"];
    const glm::dvec3 rgb(rgba[0].toDouble(-1), rgba[1].toDouble(-1), rgba[2].toDouble(-1));
    if (rgb != glm::clamp(rgb, 0.0, 255.0)) return std::nullopt;
    // Scripts also write napari's fractions, with an alpha of 1.
    return rgba[3] == 1 && rgb == glm::min(rgb, 1.0) ? rgb : rgb / 255.0;
}

/// Of two entries for one label, the later counts.
std::shared_ptr<const LabelTable> tableOfImageLabel(const QJsonValue& imageLabel) {
    LabelTable table;
    for (const char* const list : {"colors", "properties"})
        for (const QJsonValue entry : imageLabel[list].toArray()) {
            const std::optional<LabelId> id = labelValueIn(entry);
            if (!id) continue;
            if (const std::optional<glm::dvec3> colour = labelColourIn(entry)) table[*id].colour = colour;
            if (std::string name = labelNameIn(entry.toObject()); !name.empty()) table[*id].name = std::move(name);
        }
    return table.empty() ? nullptr : std::make_shared<const LabelTable>(std::move(table));
}

QJsonObject imageLabelOf(const LabelTable& table) {
    QJsonArray colours, properties;
    for (const auto& [id, label] : table) {
        const QString value = QString::fromStdString(id.text()); // `zarrJsonOf` makes it a number
        if (label.colour) {
            const glm::ivec3 rgb = glm::round(glm::clamp(*label.colour, 0.0, 1.0) * 255.0);
            const int alpha = id == LabelId(0) ? 0 : 255;
            colours.append(QJsonObject{{"label-value", value}, {"rgba", QJsonArray{rgb.r, rgb.g, rgb.b, alpha}}});
        }
        if (!label.name.empty())
            properties.append(QJsonObject{{"label-value", value}, {"name", QString::fromStdString(label.name)}});
    }
    // The schema forbids empty lists.
    QJsonObject imageLabel{{"version", "0.4"}};
    if (!colours.isEmpty()) imageLabel["colors"] = colours;
    if (!properties.isEmpty()) imageLabel["properties"] = properties;
    return imageLabel;
}

} // namespace

void applyImageLabel(const ZarrNode& group, VolumeInfo& info) {
    const std::shared_ptr<const LabelTable> shared = tableOfImageLabel(group.ome().value("image-label"));
    const QJsonArray own = zarrExtensionOf(group).value("channel_labels").toArray();
    info.semantics.content = Content::Labels;
    if (!shared && own.isEmpty()) return;
    info.semantics.channels.resize(info.channels);
    for (qsizetype index = 0; ChannelDescription & channel : info.semantics.channels)
        channel.labels = own.size() == info.channels ? tableOfImageLabel(own[index++]) : shared;
}

void addImageLabel(VolumeInfo& info, QJsonObject& attributes, QJsonObject& extension) {
    const LabelTable none;
    const auto tableOf = [&](const ChannelDescription& channel) {
        return channel.labels ? channel.labels.get() : &none;
    };
    const std::vector<ChannelDescription>& channels = info.semantics.channels;
    LabelTable all;
    for (const ChannelDescription& channel : channels) all.insert(tableOf(channel)->begin(), tableOf(channel)->end());
    QJsonArray own;
    if (std::ranges::any_of(channels, [&](const ChannelDescription& channel) { return *tableOf(channel) != all; }))
        for (const ChannelDescription& channel : channels) own.append(imageLabelOf(*tableOf(channel)));

    QJsonObject imageLabel = imageLabelOf(all);
    if (zarrJsonOf({{"shared", imageLabel}, {"own", own}}).size() > limits::textHeaderBytes / 8 * 7) {
        info.warnings.emplace_back(
            "the labels' names and colours are too many for OME-Zarr's metadata, and are dropped");
        imageLabel = imageLabelOf(none);
    } else if (!own.isEmpty()) {
        extension["channel_labels"] = own;
    }
    attributes["image-label"] = imageLabel;
    if (!isInteger(info.type))
        info.warnings.emplace_back("other programs expect integers in an OME-Zarr label image; if they are to read it, "
                                   "choose such a type");
}

} // namespace voxray
