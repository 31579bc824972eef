#pragma once

#include "compute/array/array.hpp"

#include <QImage>

namespace voxray {

/// The renderer's 8-bit RGBA as an image, without a copy.
QImage imageOf(Array rgba);

/// PNG, JPEG or TIFF.
bool namesPicture(const QString& path);

/// In the format that the path names. Only a PNG keeps `project`. Throws `Error`, which names the file and the cause.
QByteArray encodedPicture(const QImage& picture, const QString& path, const QByteArray& project = {});
/// Writes that, replacing the file whole or not at all.
void writePicture(const QImage& picture, const QString& path, const QByteArray& project = {});

/// NAME_0001.png for the first of several, and so on.
QString numberedPath(const QString& path, int index, int count);
QStringList numberedPaths(const QString& path, int count);

/// Empty if it holds none.
QString sceneInPng(const QString& path);

} // namespace voxray
