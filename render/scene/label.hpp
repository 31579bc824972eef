#pragma once

#include "compute/volume/label_id.hpp"

#include <glm/vec3.hpp>

#include <memory>
#include <string>
#include <vector>

namespace voxray {

struct Label {
    LabelId value;
    std::string name;
    glm::dvec3 colour{1};
    bool isVisible = true;
    bool isBackground = false; ///< it stands for no region, and for what is hidden

    bool operator==(const Label&) const = default;
};

/// What a flat label of density 1 lets through.
inline constexpr double labelTransmittance = 0.45;

/// Ascending by value. They never change, so projects and scenes share them.
using SharedLabels = std::shared_ptr<const std::vector<Label>>;

} // namespace voxray
