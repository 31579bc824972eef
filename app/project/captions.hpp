#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// What a picture may call the layer. A file's name can tell who a patient is, so it is left out unless the project
/// shows its layers' names. Empty if nothing else is left.
QString ownCaptionOf(const Project& project, const Layer& layer);

/// That, or else such as "Layer 2".
QString captionOf(const Project& project, const Layer& layer);

} // namespace voxray
