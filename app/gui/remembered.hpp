#pragma once

#include "app/project/operations/open.hpp"

#include <QStringList>
#include <QVariant>

// What the window keeps from one run to the next.
namespace voxray {

QVariant remembered(const QString& key, const QVariant& otherwise = {});
void remember(const QString& key, const QVariant& value);

/// Newest first.
QStringList recentFiles();
void addRecentFile(const QString& path);
void clearRecentFiles();

ViewHabits rememberedHabits();
/// Those that it shows.
void rememberHabitsOf(const Project& project);

} // namespace voxray
