#pragma once

#include "app/project/layer.hpp"

#include <QString>

namespace voxray {

/// The layer with the appearance in a file: one of ours, a .vp or .vp.json of 3D Slicer, or a colour map that ParaView
/// exported. Throws `Error`, which names the file and the cause.
Layer withTransferFile(Layer layer, const QString& path);

/// Whether it is such a file, and not a scene or a volume.
bool holdsTransfer(const QString& path);

/// Writes one of ours.
void writeTransferFile(const Layer& layer, const QString& path);

} // namespace voxray
