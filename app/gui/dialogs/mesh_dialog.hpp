#pragma once

#include "app/project/operations/mesh_options.hpp"

class QWidget;

namespace voxray {

/// Does not block. `chosen` is not called if the user cancels.
void askForMeshOptions(const Layer& layer, QWidget& window, const std::function<void(const MeshOptions&)>& chosen);

} // namespace voxray
