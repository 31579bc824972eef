#pragma once

#include <QJsonDocument>
#include <QJsonObject>
#include <QString>

namespace voxray {

inline constexpr qint64 maxTextFileBytes = 32 << 20;

// These throw `Error` with the cause, to which the caller adds the file's name.

QString readTextFile(const QString& path, qint64 mostBytes = maxTextFileBytes);
QJsonDocument parseJson(const QString& text);

/// The object with its keys in lower case. Throws unless its "version" is missing or from 1 to `newest`.
QJsonObject versionedObject(const QJsonObject& object, int newest);
QJsonObject withLowerCaseKeys(const QJsonObject& object);

/// Indented, but with each list of numbers or words on one line.
QByteArray readableJson(const QJsonObject& object);

/// Replaces the file whole or not at all, and only with what `readTextFile` takes. Throws `Error`, which names the file
/// and the cause.
void writeTextFile(const QString& path, const QByteArray& text, qint64 mostBytes = maxTextFileBytes);

} // namespace voxray
