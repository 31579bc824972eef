// A scene's JSON without the words that its user or its files chose, any of which may name a patient.
#pragma once

#include <QJsonObject>

namespace voxray {

/// Takes out the names of layers, labels and operands, units that are no lengths, and zones' centres. Returns them in
/// the shape of the scene, with null for all else.
QJsonObject takeNames(QJsonObject& scene);
QJsonObject takeNamesOfLayer(QJsonObject& layer);

/// Puts them back.
QJsonObject withNames(const QJsonObject& scene, const QJsonObject& names);

} // namespace voxray
