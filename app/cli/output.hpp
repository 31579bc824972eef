#pragma once

#include "app/options/options.hpp"

namespace voxray {

void requireExportName(const Options& options);
/// `others` are further suffixes that the command takes, for the message.
void requireVolumeName(const Options& options, const QStringList& others = {});

/// Converts and writes it as the options say. Prints what is lost.
void writeOutputVolume(const Volume& volume, const Options& options);

} // namespace voxray
