// What a volume means, as keys that begin with "voxray_", for headers that take keys of any name.
#pragma once

#include "compute/volume/volume.hpp"

#include <QString>

#include <functional>

namespace voxray {

/// Each value is one line, with none of the characters that headers treat specially.
using HeaderKeys = std::vector<std::pair<QString, QString>>;

/// All of the semantics but the labels' tables, the reference space, and that the time axis is in seconds. Empty if
/// there is nothing to say.
HeaderKeys semanticKeysOf(const VolumeInfo& info);

/// Given a key, answers its value, or nothing if the header lacks it.
using KeyLookup = std::function<QString(const QString&)>;

/// Adds what such keys say to `info`, whose channels are counted. A value that makes no sense is passed over.
void readSemanticKeys(const KeyLookup& valueOf, VolumeInfo& info);

/// Empty if the keys name none.
QString timeUnitInKeys(const KeyLookup& valueOf);

/// The words of the text if it is `count` finite numbers, and else nothing.
std::vector<double> finiteNumbersIn(const QString& text, qsizetype count);

} // namespace voxray
