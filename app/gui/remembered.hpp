#pragma once

#include "app/project/project.hpp"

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

Layout rememberedLayout();
void rememberLayout(Layout layout);

} // namespace voxray
