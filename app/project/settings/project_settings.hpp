#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

const Settings<Project>& viewSettings();
// Parts of those.
Settings<Project> sliceSettings();
Settings<Project> curveSettings();
Settings<Project> measureSettings();
/// The switches among those, each of which paints something over the views.
const Settings<Project>& overlaySettings();
const Settings<Project>& lightSettings();
/// Of the views and the light.
const Settings<Project>& projectSettings();
const Settings<Layer>& layerSettings();
/// Part of those.
Settings<Layer> appearanceSettings();

// In the order of `Mode`.
QStringList modeNames();
QStringList modeTitles();

// Points as one row of numbers.
QJsonArray rowOfPoints(const std::vector<glm::dvec3>& points);
std::vector<glm::dvec3> pointsOfRow(const QJsonValue& row, int count);

/// Of one of the project's settings, in the order of its choices.
QStringList choiceTitlesOf(const QString& name);

/// With all that only looks around at its default.
Project withoutViewpoint(Project project);

const LayerKind& layerKindFromJson(const QJsonValue& value);

} // namespace voxray
