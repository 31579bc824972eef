#pragma once

#include "app/project/cleaning/cleaner.hpp"
#include "render/renderer.hpp"

namespace voxray {

/// A renderer, and the cleaner that prepares its scenes on the same device.
class ViewRenderer : public Renderer {
public:
    using Renderer::Renderer;

    RenderScene cleaned(const ViewScene& scene, const Progress& progress = {}) {
        return cleaner_.applied(scene, stage(progress, 0, 0));
    }

private:
    Cleaner cleaner_{device()};
};

} // namespace voxray
