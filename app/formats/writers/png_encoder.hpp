#pragma once

#include <QImage>

namespace voxray {

/// By keyword, which is plain ASCII.
using PngTexts = QList<std::pair<QString, QString>>;

/// A PNG file of 8-bit grey, RGB or RGBA, with the picture's resolution.
QByteArray encodedPng(QImage picture, const PngTexts& texts);

} // namespace voxray
