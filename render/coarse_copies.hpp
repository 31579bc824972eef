#pragma once

#include "render/scene/render_scene.hpp"

#include <map>

namespace voxray {

/// Small copies on the host of the fields that are slow to read: streamed, edited or huge ones, and those on a device.
class CoarseCopies {
public:
    /// The scene with such a copy in the place of each of those that it shows. Those of the last scene are used again.
    RenderScene substitutedIn(RenderScene scene, const Progress& progress = {});

private:
    std::map<std::pair<std::shared_ptr<const Field>, int>, std::shared_ptr<const Field>> copies_; ///< by timepoint too
};

} // namespace voxray
