#pragma once

#include "app/project/window_front_end.hpp"

namespace voxray {

/// As `WindowFrontEnd` has it.
ShownFrame lendViewport(const ComputeOptions& options, glm::ivec2 size,
                        const std::function<void(const ShowScene&)>& use);

} // namespace voxray
