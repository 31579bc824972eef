#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

const Settings<Project>& viewSettings();
/// The switches among those, each of which paints something over the views.
const Settings<Project>& overlaySettings();
const Settings<Project>& lightSettings();
/// Of the views and the light.
const Settings<Project>& projectSettings();
const Settings<Layer>& layerSettings();

/// Of one of those, in the order of its choices.
QStringList choiceTitlesOf(const QString& name);

/// With all that only looks around at its default.
Project withoutViewpoint(Project project);

const LayerKind& layerKindFromJson(const QJsonValue& value);

} // namespace voxray
