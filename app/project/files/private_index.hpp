// Records that only this user can read, in tables of which the oldest are dropped. Each record is a file of its own, so
// any number of processes may use them at once.
#pragma once

#include <QJsonObject>

#include <vector>

namespace voxray {

/// Adds it to those under that key, or makes it the newest of them. Throws `Error`.
void addToIndex(const QString& table, const QString& key, QJsonObject record);

/// Newest first. Damaged ones, and those of a newer version, are passed over.
std::vector<QJsonObject> lookUpInIndex(const QString& table, const QString& key);

} // namespace voxray
