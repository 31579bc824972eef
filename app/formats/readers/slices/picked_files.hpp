#pragma once

#include "app/formats/readers/slices/joining.hpp"

namespace voxray {

/// Removes the files that hold the stack's planes, or only its description, from `paths`. Returns them.
QStringList takePartsOf(const SharedStore& store, const Stack& stack, QStringList& paths);

/// The one volume that the files make, of which at least one is a picture. Throws `SeparateVolumes` if they make more.
Stack planPicked(const QStringList& paths, const OpenOptions& options);

} // namespace voxray
