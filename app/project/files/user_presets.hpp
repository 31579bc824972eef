#pragma once

#include <QStringList>

namespace voxray {

/// Of the transfer function files in the user's own folder, sorted.
QStringList userPresetNames();

/// Where the preset of that name is, or is to be written. Makes the folder. Any text can be a name.
QString userPresetPath(const QString& name);

} // namespace voxray
