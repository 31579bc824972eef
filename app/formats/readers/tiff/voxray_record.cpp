#include "app/formats/readers/tiff/voxray_record.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/semantic_keys.hpp"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QVariantMap>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace voxray {
namespace {

constexpr int tiffRecordVersion = 1;

QString digestOfDescription(const QByteArray& description) {
    return QCryptographicHash::hash(description, QCryptographicHash::Sha1).toHex();
}

QJsonArray recordedShape(const VolumeInfo& info) {
    return {info.size.x, info.size.y, info.size.z, info.channels, info.timepoints};
}

QJsonArray recordedVector(glm::dvec3 three) {
    return {three.x, three.y, three.z};
}

glm::dvec3 recalledVector(const QJsonValue& json) {
    return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble()};
}

/// Ids are text, since JSON's numbers may be read as doubles.
QJsonArray recordedLabels(const LabelTable& table) {
    QJsonArray labels;
    for (const auto& [id, label] : table) {
        QJsonObject json{{"id", QString::fromStdString(id.text())}, {"name", QString::fromStdString(label.name)}};
        if (label.colour) json["colour"] = recordedVector(*label.colour);
        labels += json;
    }
    return labels;
}

LabelTable recalledLabels(const QJsonArray& labels) {
    LabelTable table;
    for (const QJsonValue json : labels)
        if (const std::optional<LabelId> id = LabelId::parse(json["id"].toString().toStdString())) {
            LabelDescription& label = table[*id] = {json["name"].toString().toStdString()};
            if (json["colour"].isArray()) label.colour = glm::clamp(recalledVector(json["colour"]), 0.0, 1.0);
        }
    return table;
}

/// The resolution tags are read in single precision.
bool areAlikeGrids(const glm::dmat4& a, const glm::dmat4& b) {
    for (int column = 0; column < 4; ++column)
        if (!(glm::distance(a[column], b[column]) <= 1e-6 * glm::length(a[column]))) return false;
    return true;
}

} // namespace

glm::dmat4 gridWithoutDirections(const VolumeInfo& info) {
    glm::dmat4 aligned = alignedGrid(info.spacing());
    aligned[3] = info.worldFromVoxel[3];
    return areAlikeGrids(aligned, info.worldFromVoxel) ? aligned : alignedGrid(info.spacing());
}

QByteArray voxrayRecordOf(const VolumeInfo& info, const QByteArray& description) {
    QJsonArray columns, labels;
    for (int column = 0; column < 4; ++column) columns += recordedVector(info.worldFromVoxel[column]);
    for (const ChannelDescription& channel : info.semantics.channels)
        labels += channel.labels ? recordedLabels(*channel.labels) : QJsonArray();
    QVariantMap keys;
    for (const auto& [key, value] : semanticKeysOf(info)) keys[key] = value;
    const QJsonObject json{{"voxray", tiffRecordVersion},
                           {"description_sha1", digestOfDescription(description)},
                           {"shape", recordedShape(info)},
                           {"unit", QString::fromStdString(info.unit)},
                           {"axes_and_origin", columns},
                           {"oriented", info.hasOrientation},
                           {"colour", info.isColour},
                           {"keys", QJsonObject::fromVariantMap(keys)},
                           {"labels", labels}};
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

void applyVoxrayRecord(const QByteArray& record, const QByteArray& description, VolumeInfo& info) {
    const QJsonValue json = QJsonDocument::fromJson(record).object();
    if (json["voxray"].isUndefined()) return; // any program may use a tag of that range
    if (json["voxray"].toInt() != tiffRecordVersion) {
        info.warnings.emplace_back("a later version of Voxray wrote its record of orientation and labels, which is "
                                   "not read; update Voxray");
        return;
    }
    VolumeInfo written;
    for (int column = 0; column < 4; ++column)
        written.worldFromVoxel[column] = {recalledVector(json["axes_and_origin"][column]), column == 3 ? 1 : 0};
    if (json["shape"].toArray() != recordedShape(info) || lengthUnit(json["unit"].toString()).symbol != info.unit ||
        !isUsable(written.worldFromVoxel) || !areAlikeGrids(gridWithoutDirections(written), info.worldFromVoxel)) {
        info.warnings.emplace_back("its size, spacing or position changed after Voxray wrote it, so its record of "
                                   "orientation and labels is not used; check left and right");
        return;
    }
    info.worldFromVoxel = written.worldFromVoxel;
    info.hasOrientation = json["oriented"].toBool();

    const Semantics described = std::exchange(info.semantics, {});
    const QJsonObject keys = json["keys"].toObject();
    readSemanticKeys([&](const QString& key) { return keys[key].toString(); }, info);
    if (json["description_sha1"].toString() == digestOfDescription(description)) {
        info.isColour = json["colour"].toBool() && (info.channels == 3 || info.channels == 4);
    } else {
        if (!described.unit.empty()) info.semantics.unit = described.unit;
        if (!described.channels.empty()) info.semantics.channels = described.channels;
    }
    const QJsonArray labels = json["labels"].toArray();
    for (int channel = 0; channel < info.channels; ++channel)
        if (LabelTable table = recalledLabels(labels.at(channel).toArray()); !table.empty()) {
            info.semantics.channels.resize(info.channels);
            info.semantics.channels[channel].labels = std::make_shared<const LabelTable>(std::move(table));
        }
}

} // namespace voxray
