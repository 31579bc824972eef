#pragma once

#include "app/project/views.hpp"

namespace voxray {

/// What a colour bar shows.
struct ColourScale {
    ValueRange values;
    std::optional<ValueRange> hidden; ///< by a threshold; within `values`
    std::function<glm::dvec3(double value)> colourAt;
    QString unit;
    QString quantity; ///< if the values are not the layer's own
};

/// Nothing if the layer's colours do not stand for values there.
std::optional<ColourScale> colourScaleOf(const Layer& layer, const Depiction& how);

/// Of the layers that the view shows, and of those that colour them.
std::vector<std::pair<const Layer*, ColourScale>> colourScalesOf(const Project& project, const View& view);

} // namespace voxray
