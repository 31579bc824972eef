#pragma once

#include "render/scene/scene.hpp"

#include <QJsonValue>
#include <QString>

namespace voxray {

/// The one declaration of something that a scene or a layer holds. Its name is both a flag and a key of the scene file.
template <class Owner> struct Property {
    QString name;
    QString valueName; ///< empty for a switch
    QString help;
    std::function<QJsonValue(const Owner&)> get;
    std::function<void(Owner&, const QJsonValue&)> set; ///< throws `Error`, which says what was expected
};

// In the order in which they must be set. They can be set on a layer that has no field, which checks a value.
const std::vector<Property<Scene>>& sceneProperties();
const std::vector<Property<Scene>>& lightProperties();
const std::vector<Property<Scene>>& allSceneProperties(); ///< those two lists as one
const std::vector<Property<Layer>>& layerProperties();

/// Throws `UsageError`.
LabelId labelIdFrom(const QString& text);
/// Unlike other flags' lists, these keep long ids exact, and names whole, whatever numbers and commas they hold.
QJsonValue labelRowsFromFlag(const QString& text);

LayerKind layerKindFromJson(const QJsonValue& value);

} // namespace voxray
