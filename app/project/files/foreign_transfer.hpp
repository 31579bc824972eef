#pragma once

#include "app/project/layer.hpp"

#include <QJsonArray>
#include <QJsonObject>

// Transfer functions of other programs. These throw `Error` with the cause.
namespace voxray {

/// From the text of a .vp file. Its lighting is left out.
Layer withSlicerProperty(Layer layer, const QString& text);

/// From the "volumeProperties" of a .vp.json file, likewise.
Layer withSlicerProperties(Layer layer, const QJsonArray& properties);

/// From one preset, whose keys are in lower case.
Layer withParaViewPreset(Layer layer, const QJsonObject& preset);

} // namespace voxray
