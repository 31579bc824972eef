#pragma once

#include "app/project/cleaning/cleaning.hpp"
#include "app/project/views.hpp"

namespace voxray {

/// One of a layer's fields, and what is to be hidden of it.
struct Hiding {
    std::shared_ptr<const Field> field;
    Cleaning cleaning;
    std::optional<double> fill; ///< the value that stands there; without one, gaps do

    bool operator==(const Hiding&) const = default;
};

/// What a view shows. It is made without reading a voxel, and two are equal whenever their pictures must be. A
/// `Cleaner` makes it the renderer's scene.
struct ViewScene {
    RenderScene uncleaned;
    std::vector<std::vector<Hiding>> hidings; ///< for each of the project's layers, which a swept surface may follow

    bool operator==(const ViewScene&) const = default;
};

/// A slice is a projection between two clip planes.
ViewScene sceneOf(const Project& project, const View& view);

} // namespace voxray
