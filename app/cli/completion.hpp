#pragma once

#include <QString>

// Scripts that complete commands, their flags and file names.
namespace voxray {

QString bashCompletion();
QString zshCompletion();
QString fishCompletion();

} // namespace voxray
